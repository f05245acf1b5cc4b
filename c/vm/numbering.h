/* Finds the number of a clause in its predicate. For the writer. */
#ifndef TICKPROF_VM_NUMBERING_H
#define TICKPROF_VM_NUMBERING_H

#include "channel/description.h"
#include "util/map.h"

/* Counts from 1. It is 0 if the clause is gone, or too far down a very long predicate.
 * `numbers` starts empty and is a cache. */
uint32_t clause_number(map *numbers, const code_description *clause);

#endif
