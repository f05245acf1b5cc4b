/* What the ticker does when it wakes: finds threads, keeps each on the method that suits it, and
 * samples its own. Used under the ticker's lock. */
#ifndef TICKPROF_SCHEDULE_SCHEDULER_H
#define TICKPROF_SCHEDULE_SCHEDULER_H

#include "schedule/outside.h"
#include "schedule/task_clocks.h"

/* Times are nanoseconds. */
typedef struct {
  outside_sampler outside;
  task_clocks clocks;
  uint64_t random;
  int64_t woke, reviewed;
  int64_t changed;      /* when a new thread was last found, or the time of an unseen one */
  int64_t active;       /* when the process last did more than next to nothing */
  int64_t queued;       /* what its threads have waited for a core, and the log lacks */
  int64_t queued_since; /* when the log was last told */
  uint32_t by_ticker;   /* threads that are sampled by the ticker */
  uint32_t reviews;
  bool is_auditing; /* a busy thread's timer has not had its first audits yet */
  bool clash_reported, lack_reported;
} scheduler;

/* The period is in the sampler. */
void scheduler_start(scheduler *self);

void scheduler_wake(scheduler *self);

/* How long to sleep. It is random, so that the ticker cannot lock onto a loop. */
int64_t scheduler_sleep(scheduler *self);

/* Stops the timers, and writes down the time that no sample has covered. */
void scheduler_stop(scheduler *self);

#endif
