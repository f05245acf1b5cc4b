#include "vm/reach.h"

#include <SWI-Prolog.h>

#include "vm/layout.h"
#include "vm/terms.h"

vm_reach vm_reach_open(const vm_engine *engine) {
  const bits counted = bits_new((engine->global_top - engine->global_base) / VM_WORD);
  return (vm_reach){engine, counted, VECTOR_OF(uint64_t), !counted.words};
}

void vm_reach_close(vm_reach *self) {
  bits_free(&self->counted);
  vector_clear(&self->pending);
}

static void put_off(vm_reach *self, uint64_t word) {
  if ((word & TERM_STORAGE_MASK) == TERM_IS_GLOBAL && (word & TERM_TAG_MASK) != TERM_ATOM &&
      !vector_add(&self->pending, &word))
    self->is_short = true;
}

static uint64_t cell_at(const vm_reach *self, size_t index) {
  return load_u64(os_pointer(self->engine->global_base), index * VM_WORD);
}

static uint64_t count_cell(vm_reach *self, size_t index) {
  if (!bits_add(&self->counted, index))
    return 0;
  put_off(self, cell_at(self, index));
  return 1;
}

/* The last argument is taken up last, so a long list leaves little pending. */
static uint64_t count_compound(vm_reach *self, size_t index) {
  const uint64_t functor = cell_at(self, index);
  if (!vm_is_functor(functor))
    return 0;
  size_t arity = vm_short_arity(functor);
  if (arity == VM_LARGE_ARITY)
    arity = PL_functor_arity(functor);
  uint64_t cells = 1;
  for (; arity > 0; arity--)
    cells += count_cell(self, index + arity);
  return cells;
}

/* The cells that `word` points at. */
static uint64_t count_target(vm_reach *self, uint64_t word) {
  const vm_engine *const engine = self->engine;
  const vm_layout *const layout = &engine->target->layout;
  const vm_address origin = layout->terms_are_relative ? engine->global_base - VM_WORD : 0;
  const size_t index = (origin + (word >> layout->term_shift) - engine->global_base) / VM_WORD;
  const uint64_t tag = word & TERM_TAG_MASK;
  if (tag < TERM_TAG_FLOAT || tag > TERM_TAG_COMPOUND)
    return count_cell(self, index); /* a variable's attributes, or a reference */
  if (!bits_add(&self->counted, index))
    return 0;
  if (tag == TERM_TAG_COMPOUND)
    return count_compound(self, index);
  return (cell_at(self, index) >> INDIRECT_SIZE_SHIFT) + 2; /* it has a header at each end */
}

uint64_t vm_reach_from(vm_reach *self, vm_address cell) {
  uint64_t cells = 0;
  put_off(self, load_u64(os_pointer(cell), 0));
  while (self->pending.count > 0 && !self->is_short) {
    const uint64_t word = *(const uint64_t *)vector_at(&self->pending, self->pending.count);
    self->pending.count--;
    cells += count_target(self, word);
  }
  return cells * VM_WORD;
}
