/* Goes round the threads, and chooses which to visit. Used under the ticker's lock. */
#ifndef TICKPROF_SCHEDULE_TICK_H
#define TICKPROF_SCHEDULE_TICK_H

#include "schedule/poller.h"

/* One tick: samples the threads that are due. */
void round_sample(visitor *self, int64_t period);

/* Brings every thread's account up to date, and samples none. */
void round_settle(visitor *self, int64_t period);

#endif
