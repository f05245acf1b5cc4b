#include "vm/terms.h"

#include "vm/layout.h"

/* Terms can be cyclic. */
enum { MAX_LINKS = 16 };

bool vm_is_atom(uint64_t word) {
  return (word & TERM_KIND_MASK) == TERM_ATOM;
}

bool vm_is_functor(uint64_t word) {
  return (word & TERM_KIND_MASK) == TERM_FUNCTOR;
}

uint32_t vm_short_arity(uint64_t name) {
  return vm_is_functor(name) ? (uint32_t)(name >> ATOM_INDEX_SHIFT) & VM_LARGE_ARITY : 0;
}

vm_control vm_control_of(const vm_target *target, uint64_t name) {
  for (vm_control control = VM_PLAIN_GOAL + 1; control < VM_CONTROLS; control++)
    if (target->addresses.controls[control] == name)
      return control;
  return VM_PLAIN_GOAL;
}

static uint64_t read_cell(const vm_engine *engine, vm_address cell, vm_address base,
                          vm_address end) {
  if (cell % VM_WORD != 0 || cell < base || cell >= end)
    return 0;
  return engine->direct ? load_u64(os_pointer(cell), 0) : vm_read_word(engine->target, cell);
}

/* The cell that lies `index` after the one that a compound or a reference points at. */
static uint64_t read_global(const vm_engine *engine, uint64_t pointer, uint32_t index) {
  const vm_layout *const layout = &engine->target->layout;
  const vm_address origin = layout->terms_are_relative ? engine->global_base - VM_WORD : 0;
  return read_cell(engine, origin + (pointer >> layout->term_shift) + index * VM_WORD,
                   engine->global_base, engine->global_top);
}

static vm_term follow(const vm_engine *engine, uint64_t word) {
  for (int i = 0; i < MAX_LINKS && (word & TERM_KIND_MASK) == TERM_REFERENCE; i++)
    word = read_global(engine, word, 0);
  return word == engine->target->addresses.atom_collected ? 0 : word;
}

vm_term vm_term_at(const vm_engine *engine, vm_address cell) {
  return follow(engine, read_cell(engine, cell, engine->base, engine->max));
}

vm_term vm_slot_term(const vm_engine *engine, vm_address frame, uint32_t slot) {
  return vm_term_at(engine, frame + FRAME_SIZE + slot * VM_WORD);
}

uint64_t vm_term_name(const vm_engine *engine, vm_term term) {
  if ((term & TERM_KIND_MASK) != TERM_COMPOUND)
    return vm_is_atom(term) ? term : 0;
  const uint64_t functor = read_global(engine, term, 0);
  return vm_is_functor(functor) ? functor : 0;
}

vm_term vm_term_argument(const vm_engine *engine, vm_term term, uint32_t index) {
  return index < vm_short_arity(vm_term_name(engine, term))
             ? follow(engine, read_global(engine, term, 1 + index))
             : 0;
}

vm_term vm_term_strip(const vm_engine *engine, vm_term term, uint64_t *module) {
  for (int i = 0; i < MAX_LINKS; i++) {
    if (vm_term_name(engine, term) != engine->target->addresses.controls[VM_QUALIFIED])
      return term;
    *module = follow(engine, read_global(engine, term, 1));
    if (!vm_is_atom(*module))
      break;
    term = follow(engine, read_global(engine, term, 2));
  }
  return 0;
}
