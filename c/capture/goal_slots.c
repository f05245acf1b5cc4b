#include "capture/goal_slots.h"

#include "util/hash.h"
#include "vm/arguments.h"
#include "vm/clause.h"
#include "vm/terms.h"

enum { MAX_CONJUNCTS = 32 };

static uint16_t slot_of(vm_built term) {
  return term.kind == VM_TERM_SLOT && term.value < UINT16_MAX ? (uint16_t)(term.value + 1) : 0;
}

static void locate(const vm_target *target, vm_words code, vm_built term, goal_source *source) {
  if (term.kind == VM_TERM_COMPOUND && vm_control_of(target, term.value) == VM_QUALIFIED) {
    const vm_built module = vm_built_argument(target, code, term, 0);
    source->module = module.kind == VM_TERM_ATOM ? module.value : 0;
    source->module_slot = slot_of(module);
    if (!source->module && !source->module_slot)
      return;
    term = vm_built_argument(target, code, term, 1);
  }
  source->slot = slot_of(term);
}

static void decode(goal_slots *self, const vm_target *target, const code_place *place,
                   goal_source *source) {
  const vm_words code = {self->code, (uint32_t)((place->offset - VM_CLAUSE_CODE) / VM_WORD + 1)};
  vm_call call;
  if (code.count > MAX_SOURCE_WORDS ||
      !vm_read(target, place->start + VM_CLAUSE_CODE, self->code, code.count * VM_WORD) ||
      !vm_call_ending(target, code, code.count, &call))
    return;
  const uint32_t wanted = source->wanted;
  source->is_inside = call.is_meta && wanted;
  if (call.is_meta)
    locate(target, code, call.arguments[0], source);
  else if (wanted && wanted <= call.count && wanted <= VM_MAX_ARGUMENTS)
    locate(target, code, call.arguments[wanted - 1], source);
}

static const goal_source *source_of(goal_slots *self, const vm_target *target,
                                    const code_place *place, uint8_t wanted) {
  const vm_address pc = place->start + place->offset;
  goal_source *const source = &self->sources[hash_word(pc, wanted) % CACHED_SOURCES];
  if (source->pc != pc || source->tag != place->tag || source->wanted != wanted) {
    *source = (goal_source){.pc = pc, .tag = place->tag, .wanted = wanted};
    decode(self, target, place, source);
  }
  return source;
}

/* Of a conjunction, only the last goal can have replaced the clause that call/1 made of it. */
static void keep_goal(const vm_engine *engine, vm_term term, uint64_t module, code_place *place) {
  for (int i = 0; i < MAX_CONJUNCTS; i++) {
    term = vm_term_strip(engine, term, &module);
    place->goal_name = vm_term_name(engine, term);
    place->goal_module = module;
    const vm_control control = vm_control_of(engine->target, place->goal_name);
    if (control != VM_AND && control != VM_IF && control != VM_SOFT_IF)
      return;
    place->flags |= PLACE_GOAL_IS_LAST;
    term = vm_term_argument(engine, term, 1);
  }
}

void goal_slots_read(goal_slots *self, const vm_engine *engine, vm_address frame,
                     bool callee_is_unsettled, code_place *place) {
  const uint8_t wanted = place->replaced == 0 ? self->wanted : 0;
  self->wanted = 0;
  if (place->kind != PLACE_CODE || place->offset == 0 || !vm_has_terms(engine) ||
      !(wanted || place->replaced || callee_is_unsettled))
    return;
  const goal_source *const source = source_of(self, engine->target, place, wanted);
  if (!source->slot)
    return;
  uint64_t module = source->module;
  if (source->module_slot)
    module = vm_slot_term(engine, frame, source->module_slot - 1U);
  vm_term term = vm_slot_term(engine, frame, source->slot - 1U);
  if (source->is_inside) {
    term = vm_term_argument(engine, vm_term_strip(engine, term, &module), wanted - 1U);
    module = 0;
  } else if (!term && source->slot <= VM_MAX_ARGUMENTS) {
    self->wanted = (uint8_t)source->slot;
  }
  keep_goal(engine, term, module, place);
  place->goal_argument = wanted;
  if (source->module_slot && !source->is_inside && !vm_is_atom(place->goal_module))
    place->goal_name = 0;
}
