/* One look at every thread of another process. Only a thread that is running is stopped, and only
 * while its stack is read. One that waits is read as it stands. */
#ifndef TICKPROF_ATTACH_ROUND_H
#define TICKPROF_ATTACH_ROUND_H

#include "schedule/poller.h"

/* The previous round was at `before`, `span` ago. False if the caller must end at once. */
bool round_sample(poller *self, int64_t before, int64_t span, bool reviewing);

/* In wall time: gives every Prolog thread one sample. */
void round_sample_each_once(poller *self);

/* Writes down the time that no sample has covered. */
void round_settle(poller *self, bool target_lives);

#endif
