/* Finds out whether a thread runs in step with the kernel's tick, where its timer would see only
 * one part of its loop. Used under the ticker's lock. */
#ifndef TICKPROF_SCHEDULE_DOUBTS_H
#define TICKPROF_SCHEDULE_DOUBTS_H

#include "schedule/outside.h"
#include "schedule/task_clocks.h"

/* Programs change, but each new try may take a few wrong samples. */
#define TIMER_IS_TRIED_AGAIN (60 * SECOND)

/* True while each of the timer's ticks is worth an audit. */
bool doubts_are_young(const sampled_thread *shared);

/* Takes a stack at a random time, if one is due, for the timer's to be compared with. `review`
 * counts the reviews from 1, and is 0 between them. */
void doubts_audit(outside_sampler *self, task_clocks *clocks, uint32_t number, int64_t span,
                  uint32_t review);

/* Judges the timer, and gives it up for a while if it fails. */
void doubts_review(accounts *threads, uint32_t number);

#endif
