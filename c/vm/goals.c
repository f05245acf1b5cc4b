#include "vm/goals.h"

#include "vm/code.h"
#include "vm/names.h"

static vm_address goal_at(const vm_target *target, const vm_cursor *self) {
  return vm_instruction_goal(target, self->instruction, self->code + self->at);
}

/* Tells goals apart without a checked read; 0 if the instruction ends none. */
static uint64_t goal_key(const vm_target *target, const vm_cursor *self) {
  return self->instruction->role == VM_CALL ? self->code[self->next - 1] : goal_at(target, self);
}

static uint64_t goal_functor(const vm_target *target, const vm_cursor *self, map *functors) {
  uint64_t functor = map_get(functors, goal_key(target, self));
  if (!functor) {
    functor = vm_predicate_functor(target, goal_at(target, self));
    if (functor)
      map_put(functors, goal_key(target, self), functor);
  }
  return functor;
}

static vm_phase phase_of(vm_role role, bool in_body) {
  if (role == VM_CALL)
    return VM_PHASE_CALL;
  return in_body || role == VM_LEAVE ? VM_PHASE_BODY : VM_PHASE_HEAD;
}

/* Finds the goal that the word `wanted` belongs to. Arguments are built before their goal's own
 * instruction, so an instruction belongs to the next goal that ends. What follows the last goal of
 * a branch or of the clause belongs to that, unless several branches lead there. Gives the goal's
 * last instruction, if there is one. */
static bool find_goal(const vm_target *target, vm_cursor code, size_t wanted, vm_site *meaning,
                      vm_cursor *goal) {
  bool in_body = false;
  *goal = (vm_cursor){0};
  size_t join = 0; /* the last place up to the wanted at which branches meet */
  while (vm_code_advance(target, &code)) {
    if (code.at <= wanted && wanted < code.next) {
      meaning->instruction = code.instruction;
      meaning->phase = phase_of(code.instruction->role, in_body);
      if (meaning->phase == VM_PHASE_HEAD)
        return false;
    }
    in_body = in_body || code.instruction->role == VM_NECK;
    if (code.instruction->role == VM_JUMP) {
      if (meaning->instruction)
        break;
      const size_t destination = code.next + code.code[code.at + 1];
      join = destination <= wanted && destination > join ? destination : join;
    }
    if (goal_key(target, &code)) {
      *goal = code;
      if (meaning->instruction)
        break;
    }
  }
  return meaning->instruction && goal->next > join;
}

/* Numbers the goal among those of its name. That count is not upset by the goals that the compiler
 * adds or drops. */
static bool count_namesakes(const vm_target *target, vm_cursor code, const vm_cursor *goal,
                            map *functors, vm_site *meaning) {
  const uint64_t functor = goal_functor(target, goal, functors);
  while (vm_code_advance(target, &code)) {
    if (goal_key(target, &code) && goal_functor(target, &code, functors) == functor) {
      meaning->occurrences++;
      meaning->ordinal += code.next <= goal->next;
    }
  }
  return code.at == code.words;
}

vm_site vm_site_at(const vm_target *target, vm_address clause_start, uint32_t tag, uint32_t offset,
                   map *functors) {
  vm_site meaning = {0};
  vm_cursor start;
  vm_cursor goal;
  if (!vm_code_open(target, clause_start, tag, &start))
    return meaning;
  if (find_goal(target, start, (offset - VM_CLAUSE_CODE) / VM_WORD, &meaning, &goal) &&
      count_namesakes(target, start, &goal, functors, &meaning))
    meaning.goal = goal_at(target, &goal);
  else
    meaning.ordinal = meaning.occurrences = 0;
  vm_code_close(&start);
  return meaning;
}
