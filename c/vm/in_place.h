/* Reads the calling engine in place, from inside a foreign predicate, where it stands still.
 * Private to c/vm. */
#ifndef TICKPROF_VM_IN_PLACE_H
#define TICKPROF_VM_IN_PLACE_H

#include <SWI-Prolog.h>

#include "vm/target.h"

/* The calling thread's engine, or 0. */
static inline vm_address current_engine(void) {
  pl_context_t context;
  return PL_get_context(&context, 0) ? os_address_of(context.ld) : 0;
}

/* The read is not checked. */
static inline uint64_t word_at(vm_address address) {
  return load_u64(os_pointer(address), 0);
}

#endif
