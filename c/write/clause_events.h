/* Tells the log which dynamic predicates gain or lose clauses, and the size of large predicates.
 *
 * Finding the predicates takes milliseconds, so it waits until the process has gained clauses that
 * those found so far do not explain, or has megabytes of them. A small program never pays for it.
 * Clauses that were erased just before the run, and not yet collected, can hide a gain. */
#ifndef TICKPROF_WRITE_CLAUSE_EVENTS_H
#define TICKPROF_WRITE_CLAUSE_EVENTS_H

#include "util/interner.h"
#include "vm/usage.h"
#include "write/name_ids.h"

typedef struct {
  interner watched;
  uint64_t first_generation, first_total; /* when the run opened */
  uint64_t search_at;                     /* unexplained clauses that call for a search */
  uint64_t search_bytes;                  /* ... and bytes of all clauses that do */
  bool repeats; /* the next count writes the sizes that have not changed too */
  uint64_t counted_time, counted_total; /* at the latest count */
} clause_events;

/* In the thread that opens the run. `total` is the process's number of clauses. */
void clause_events_open(clause_events *self, const vm_target *target, uint64_t total);

/* Counts if that is due, or `at_once`. */
void clause_events_write(clause_events *self, name_ids *names, uint64_t time,
                         const vm_totals *totals, bool at_once);

void clause_events_free(clause_events *self);

#endif
