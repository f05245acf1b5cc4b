/* Decides at each tick whether and how to sample a thread. Used under the ticker's lock.
 *
 * A signal ends a wait, and some of Prolog's waits then start their time-out again. So only a
 * thread that is computing gets one. Any other stands still, and is read from outside. */
#ifndef TICKPROF_RECORD_VISIT_H
#define TICKPROF_RECORD_VISIT_H

#include "record/roster.h"

typedef struct {
  roster threads;
  walker outside;
  int on_cores;    /* threads that were seen running at this tick */
  int passes;      /* ticks since the idle threads were looked at */
  bool may_signal; /* false while someone else's handler has SIGPROF */
} visitor;

/* Looks at every thread, and samples those that are due. */
void visit_threads(visitor *self, int64_t period);

/* Looks at every thread, and samples none. */
void visit_to_settle(visitor *self, int64_t period);

#endif
