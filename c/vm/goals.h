/* Works out which goal of a clause an instruction belongs to. Not for signal handlers.
 *
 * Building arguments and opening a branch belong to the next goal. Ending a branch or the clause
 * belongs to the last goal that has run on every path to there: after an if-then-else, its
 * condition. */
#ifndef TICKPROF_VM_GOALS_H
#define TICKPROF_VM_GOALS_H

#include "util/map.h"
#include "vm/instructions.h"

typedef enum {
  VM_PHASE_UNKNOWN,
  VM_PHASE_SELECT,
  VM_PHASE_HEAD,
  VM_PHASE_BODY,
  VM_PHASE_CALL
} vm_phase;

/* What the VM does at one place in the code. */
typedef struct {
  const vm_instruction *instruction; /* NULL if nothing is known */
  vm_phase phase;
  vm_address goal; /* the definition of its predicate, or 0 */
  uint32_t ordinal, occurrences;
} vm_site;

/* Decodes the clause that starts there, if it still has this vm_clause_tag().
 * `functors` starts empty and is a cache. */
vm_site vm_site_at(const vm_target *target, vm_address clause_start, uint32_t tag, uint32_t offset,
                   map *functors);

#endif
