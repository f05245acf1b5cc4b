/* Where the calling engine stands, for a foreign predicate that a clause has called. These read in
 * place, since the engine stands still in that call. */
#ifndef TICKPROF_VM_POSITION_H
#define TICKPROF_VM_POSITION_H

#include <SWI-Prolog.h>

#include "vm/target.h"

typedef struct {
  vm_address engine;
  /* The bytes on the global stack, plus those that collections have freed. Only allocation raises
   * it, and only backtracking lowers it. */
  int64_t height;
  size_t frame;   /* the calling clause's, from the base of the stack */
  uint32_t level; /* of that frame */
} vm_position;

vm_position vm_position_now(const vm_target *target);

/* Whether the collector's totals lie where vm_position_now() reads them. The numbers are those that
 * statistics/2 has just given in this engine. */
bool vm_has_totals(const vm_target *target, uint64_t collections, uint64_t collected);

/* The rest is for a nondeterministic predicate, and is about the choice point before its own. */

typedef enum { VM_CHOICE_OLDER, VM_CHOICE_OF_CALLER, VM_CHOICE_OF_CALLEE } vm_choice_owner;

/* Whose it is, seen from the calling clause. One that offers no alternative counts as older, and so
 * does one of the predicate with the definition `ignored`. */
vm_choice_owner vm_next_choice_owner(const vm_position *now, vm_address ignored);

/* Where the engine will stand once it has backtracked to it. */
vm_position vm_position_at_next_choice(const vm_target *target);

#endif
