/* Samples the threads of another process. Only a thread that is running is stopped, and only
 * while its stack is read. One that waits is read as it stands. */
#ifndef TICKPROF_ATTACH_REMOTE_H
#define TICKPROF_ATTACH_REMOTE_H

#include "schedule/outside.h"

typedef struct {
  outside_sampler outside;
  vm_target target; /* a copy that the writer does not share */
  prefetcher prefetched;
  prefetch_history needs[MAX_THREADS];
} remote_sampler;

/* As accounts_open(), for a zeroed sampler. `tasks` is the target's. */
bool remote_open(remote_sampler *self, sampler *shared, channel *to, const run_options *options,
                 int tasks);

/* The previous tick was at `before`, `span` ago. False if the caller must end at once. */
bool remote_sample_all(remote_sampler *self, int64_t before, int64_t span, bool reviewing);

/* In wall time: gives every Prolog thread one sample. */
void remote_sample_each_once(remote_sampler *self);

/* Writes down the time that no sample has covered. */
void remote_settle(remote_sampler *self, bool target_lives);

#endif
