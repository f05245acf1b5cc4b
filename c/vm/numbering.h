/* Finds the number of a clause in its predicate. Not for signal handlers. */
#ifndef TICKPROF_VM_NUMBERING_H
#define TICKPROF_VM_NUMBERING_H

#include "util/map.h"
#include "vm/clause.h"

/* Counts from 1. It is 0 if the clause is gone, or too far down a very long predicate.
 * `numbers` starts empty and is a cache. */
uint32_t vm_clause_number(const vm_target *target, map *numbers, vm_address definition,
                          vm_address start, uint32_t tag);

#endif
