/* Asks running threads to sample themselves, by sending them SIGPROF. */
#ifndef TICKPROF_SCHEDULE_SIGNALLER_H
#define TICKPROF_SCHEDULE_SIGNALLER_H

#include "capture/sampler.h"

/* Installs the handler, unless that would displace someone else's. True if ours is in place. */
bool signaller_claim(void);

/* Unpublishes the sampler, and returns once no handler uses it. */
void signaller_stop(void);

/* Asks a thread for a sample that stands for `weight` more microseconds. */
void signaller_send(sampler *self, uint32_t thread, uint64_t weight);

/* Likewise, but leaves it to the kernel, at its next tick that finds the thread on a core. */
void signaller_send_when_running(sampler *self, uint32_t thread, uint64_t weight);

/* Frees the entry of a thread that has ended, or of any when the run does. */
void signaller_release(sampler *self, uint32_t thread);

#endif
