/* One tick of the ticker: chooses which threads to poll. Used under the ticker's lock. */
#ifndef TICKPROF_SCHEDULE_TICK_H
#define TICKPROF_SCHEDULE_TICK_H

#include "schedule/poller.h"

/* One tick: samples the threads that are due. */
void tick_sample(poller *self, int64_t period);

/* Brings every thread's account up to date, and samples none. */
void tick_settle(poller *self, int64_t period);

#endif
