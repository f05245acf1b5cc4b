/* Measures terms on the calling thread's own stacks, at a safe point. It writes nothing to them,
 * and counts each cell once. It allocates: not for signal handlers. */
#ifndef TICKPROF_VM_REACH_H
#define TICKPROF_VM_REACH_H

#include "util/bits.h"
#include "util/vector.h"
#include "vm/engine.h"

typedef struct {
  const vm_engine *engine;
  bits counted;   /* by cell of the global stack */
  vector pending; /* of words that point into it */
  bool is_short;  /* of memory, so that sizes are too small */
} vm_reach;

vm_reach vm_reach_open(const vm_engine *engine);
void vm_reach_close(vm_reach *self);

/* The bytes that a cell of the stack of frames leads to, and no earlier one did. */
uint64_t vm_reach_from(vm_reach *self, vm_address cell);

#endif
