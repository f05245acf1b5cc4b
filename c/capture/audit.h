/* Compares a thread's samples at the kernel's tick with a few at random times. They differ if the
 * program runs in step with that tick. Safe in a signal handler. */
#ifndef TICKPROF_CAPTURE_AUDIT_H
#define TICKPROF_CAPTURE_AUDIT_H

#include <stdatomic.h>

#include "channel/channel.h"

enum { AUDIT_BUCKETS = 1024 }; /* clauses that share one can hide each other's difference */

/* How many samples had a clause on their stack, by the clause's hash. */
typedef struct {
  _Atomic uint16_t samples;
  _Atomic uint16_t unclear; /* of those, the ones that speak neither for nor against any clause */
  _Atomic uint16_t holding[AUDIT_BUCKETS];
} audit_counts;

typedef struct {
  audit_counts at_tick, at_random;
  _Atomic uint16_t ticks;  /* counted or not */
  _Atomic uint16_t wanted; /* of the next ones */
} audit;

/* Only the few ticks after each random sample count. Random ones thin out, so all the ticks would
 * show the program's later phases, and differ for that reason alone. */
void audit_count_tick(audit *self, const sample_message *sample);

void audit_count_random(audit *self, const sample_message *sample);

/* Counts a random sample whose signal arrived with a system call. It may have been on its way since
 * well before that call, so such samples are too many, and only ever taken from the others. */
void audit_count_unclear(audit *self);

void audit_restart(audit *self);

/* True if some clause is on far more, or far fewer, of the random stacks than chance explains. */
bool audit_finds_difference(const audit *self);

/* True if a few more random stacks might show that. */
bool audit_has_doubt(const audit *self);

#endif
