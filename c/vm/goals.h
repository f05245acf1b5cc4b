/* Works out which goal of a clause an instruction belongs to. For the writer. */
#ifndef TICKPROF_VM_GOALS_H
#define TICKPROF_VM_GOALS_H

#include "channel/channel.h"
#include "util/map.h"
#include "vm/instructions.h"

typedef struct {
  const vm_instruction *instruction; /* NULL if nothing is known */
  log_phase phase;
  vm_address goal; /* the definition of its predicate, or 0 */
  uint32_t ordinal, occurrences;
} code_meaning;

/* Reads the clause again, and believes it only if it still is the one that was sampled.
 * `functors` starts empty and is a cache. */
code_meaning meaning_of(code_place place, map *functors);

#endif
