#include "vm/goals.h"

#include <stdlib.h>

#include "vm/clause.h"
#include "vm/names.h"

/* Each new site decodes its whole clause, so huge ones are left alone. */
enum { MAX_DECODED_SIZE = 256 << 10 };

typedef struct {
  const uint64_t *code;
  size_t words;
  size_t at, next; /* the current instruction and the one after it */
  const vm_instruction *instruction;
} cursor;

static bool advance(const vm_target *target, cursor *self) {
  self->at = self->next;
  self->instruction =
      self->at < self->words ? vm_instruction_of(target, self->code[self->at]) : NULL;
  if (!self->instruction || self->instruction->role == VM_BREAK)
    return false;
  self->next +=
      vm_instruction_length(self->instruction, self->code + self->at, self->words - self->at);
  return self->next > self->at;
}

static vm_address goal_at(const vm_target *target, const cursor *self) {
  return vm_instruction_goal(target, self->instruction, self->code + self->at);
}

/* Tells goals apart without a checked read; 0 if the instruction ends none. */
static uint64_t goal_key(const vm_target *target, const cursor *self) {
  return self->instruction->role == VM_CALL ? self->code[self->next - 1] : goal_at(target, self);
}

static uint64_t goal_functor(const vm_target *target, const cursor *self, map *functors) {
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
static bool find_goal(const vm_target *target, cursor code, size_t wanted, vm_site *meaning,
                      cursor *goal) {
  bool in_body = false;
  *goal = (cursor){0};
  size_t join = 0; /* the last place up to the wanted at which branches meet */
  while (advance(target, &code)) {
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
static bool count_namesakes(const vm_target *target, cursor code, const cursor *goal, map *functors,
                            vm_site *meaning) {
  const uint64_t functor = goal_functor(target, goal, functors);
  while (advance(target, &code)) {
    if (goal_key(target, &code) && goal_functor(target, &code, functors) == functor) {
      meaning->occurrences++;
      meaning->ordinal += code.next <= goal->next;
    }
  }
  return code.at == code.words;
}

static bool is_still(const vm_target *target, vm_address clause_start, uint32_t tag,
                     vm_clause *clause) {
  return vm_clause_read(target, clause_start, clause) && vm_clause_tag(clause) == tag;
}

vm_site vm_site_at(const vm_target *target, vm_address clause_start, uint32_t tag, uint32_t offset,
                   map *functors) {
  vm_site meaning = {0};
  vm_clause clause;
  if (!is_still(target, clause_start, tag, &clause) || clause.size > MAX_DECODED_SIZE)
    return meaning;
  const size_t size = clause.size - VM_CLAUSE_CODE;
  uint64_t *const code = malloc(size);
  if (code && vm_read(target, clause.start + VM_CLAUSE_CODE, code, size) &&
      is_still(target, clause_start, tag, &clause)) {
    const cursor start = {.code = code, .words = size / VM_WORD};
    cursor goal;
    if (find_goal(target, start, (offset - VM_CLAUSE_CODE) / VM_WORD, &meaning, &goal) &&
        count_namesakes(target, start, &goal, functors, &meaning))
      meaning.goal = goal_at(target, &goal);
    else
      meaning.ordinal = meaning.occurrences = 0;
  }
  free(code);
  return meaning;
}
