/* Decides at each tick whether and how to sample a thread. Used under the ticker's lock.
 *
 * A signal ends a wait, and some of Prolog's waits then start their time-out again. So only a
 * thread that is computing gets one. Any other stands still, and is read from outside. */
#ifndef TICKPROF_SCHEDULE_POLLER_H
#define TICKPROF_SCHEDULE_POLLER_H

#include "schedule/accounts.h"

typedef struct {
  walker outside;
  accounts threads;
  int on_cores;    /* threads that were seen running at this tick */
  int passes;      /* ticks since the idle threads were looked at */
  bool may_signal; /* false while someone else's handler has SIGPROF */
} poller;

typedef enum { USUAL_LOOK, FIRST_LOOK, SECOND_LOOK } look;

/* Looks at a thread, and samples it or leaves it to one of the next two. */
void poll_thread(poller *self, uint32_t number, int64_t period, look kind);

/* These need a delay, so they are called once for all the threads that were left to them. */
void poll_woken(poller *self);
void poll_displaced(poller *self, int64_t period);

/* Samples a parked thread that is known not to have run, with no system call. */
void poll_parked(poller *self, uint32_t number, int64_t now);

void poll_without_sample(poller *self, uint32_t number);

#endif
