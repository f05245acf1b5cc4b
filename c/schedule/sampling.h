/* Samples a thread from outside, as the policy says. Used under the ticker's lock.
 *
 * A signal ends a wait, and some of Prolog's waits then start their time-out again. So only a
 * thread that is computing gets one. Any other stands still, and is read from outside. */
#ifndef TICKPROF_SCHEDULE_SAMPLING_H
#define TICKPROF_SCHEDULE_SAMPLING_H

#include "schedule/outside.h"

/* Logs the stack that was read, with `waiting` as a wait unless it shows something else. True if it
 * is one. */
bool outside_deliver(outside_sampler *self, sample_request request, bool waiting);

/* Samples a thread that has just been updated, or does nothing if it uses no time. `span` is the
 * time since the ticker last woke. True if it is computing, and was left to its timer. */
bool outside_sample(outside_sampler *self, uint32_t number, request_origin origin, int64_t span,
                    bool in_bursts);

#endif
