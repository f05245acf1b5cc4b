/* Finds the dynamic predicates and counts their clauses, by checked reads. Not for signal
 * handlers. */
#ifndef TICKPROF_VM_DATABASE_H
#define TICKPROF_VM_DATABASE_H

#include "vm/target.h"

/* The generation of the database when the calling thread's foreign predicate was called, or 0. */
uint64_t vm_own_generation(const vm_target *target);

typedef struct {
  vm_address definition;
  uint64_t functor, module; /* tell it from a later predicate at that address */
} vm_dynamic;

typedef void vm_dynamic_visitor(vm_dynamic predicate, void *closure);

/* Visits those outside the system's modules that are not thread-local. A module whose table is
 * growing just now is passed over. */
void vm_visit_dynamics(const vm_target *target, vm_dynamic_visitor *visit, void *closure);

/* False if the predicate is gone. Erased clauses do not count. */
bool vm_dynamic_clauses(const vm_target *target, vm_dynamic predicate, uint32_t *count);

/* True if its first and its last clause were both added after this generation. */
bool vm_dynamic_is_newer(const vm_target *target, vm_dynamic predicate, uint64_t generation);

#endif
