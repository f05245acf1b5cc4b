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
  return in_body ? VM_PHASE_BODY : VM_PHASE_HEAD;
}

static bool ends_branch(vm_role role) {
  return role == VM_JUMP || role == VM_FAIL;
}

/* Stops at the instruction that holds the word `wanted`. */
static bool find_instruction(const vm_target *target, vm_cursor *code, size_t wanted,
                             vm_site *meaning) {
  bool in_body = false;
  while (vm_code_advance(target, code)) {
    if (wanted < code->next) {
      meaning->instruction = code->instruction;
      meaning->phase = phase_of(code->instruction->role, in_body);
      return true;
    }
    in_body = in_body || code->instruction->role == VM_NECK;
  }
  return false;
}

/* Moves to the first goal that ends with this instruction or later in its branch. */
static bool find_next_goal(const vm_target *target, vm_cursor *code) {
  while (!goal_key(target, code))
    if (ends_branch(code->instruction->role) || !vm_code_advance(target, code))
      return false;
  return true;
}

/* The last goal that has run whichever way the VM came to the word `reached`. Of branches that lie
 * behind, that can only be the first goal of the first. */
static bool find_passed_goal(const vm_target *target, vm_cursor code, size_t reached,
                             vm_cursor *goal) {
  size_t skipped = 0; /* the code before this word may have been jumped over */
  size_t forked = 0;  /* the same, once the next goal has run */
  *goal = (vm_cursor){0};
  while (vm_code_advance(target, &code) && code.at < reached) {
    const vm_role role = code.instruction->role;
    const bool is_goal = goal_key(target, &code) != 0;
    if (role == VM_FORK || role == VM_JUMP) {
      const size_t destination = code.next + code.code[code.next - 1];
      forked = destination <= reached && destination > forked ? destination : forked;
    }
    if (is_goal && code.at >= skipped)
      *goal = code;
    if (is_goal || role == VM_JUMP)
      skipped = forked;
  }
  return goal->instruction;
}

/* Finds the last instruction of the goal that the word `wanted` belongs to. Arguments are built
 * before their goal's own instruction, so that is the next goal of the branch. What follows the
 * last one belongs to a goal that has surely run. The program counter is a word further, and at the
 * end of a branch it may just have been set to the start of the next. */
static bool find_goal(const vm_target *target, vm_cursor start, size_t wanted, vm_site *meaning,
                      vm_cursor *goal) {
  *goal = start;
  return find_instruction(target, goal, wanted, meaning) && meaning->phase != VM_PHASE_HEAD &&
         (find_next_goal(target, goal) || find_passed_goal(target, start, wanted + 1, goal));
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
