/* Takes samples: in the SIGPROF handler for a thread that is running, or from outside for one
 * that is not. */
#ifndef TICKPROF_CAPTURE_SAMPLER_H
#define TICKPROF_CAPTURE_SAMPLER_H

#include <time.h>

#include "capture/walker.h"

enum {
  MAX_THREADS = 4096,
  WALKERS = 16, /* handlers that can run at once */
};

/* What the handler knows of a thread. Its index is the thread's number in the log. */
typedef struct {
  _Atomic pid_t tid;
  _Atomic vm_address engine_slot;
  _Atomic uint64_t owed; /* microseconds that its next sample will stand for */
  _Atomic bool in_handler;
  deep_stack outer;
  bool has_timer;
  timer_t timer;
} sampled_thread;

typedef struct {
  channel *to;
  pid_t process;
  bool user_time_only;
  sampled_thread threads[MAX_THREADS];
  walker walkers[WALKERS];
} sampler;

/* Installs the handler, unless that would displace someone else's. True if ours is in place. */
bool sampler_claim_signal(void);

/* Lets the handler use `self`; with NULL, returns once no handler uses the previous one. */
void sampler_publish(sampler *self);

/* In a forked child, where no other thread is in the handler. */
void sampler_forget(void);

/* Asks a thread for a sample that stands for `weight` more microseconds. */
void sampler_signal(sampler *self, uint32_t thread, uint64_t weight);

/* Likewise, but leaves it to the kernel, at its next tick that finds the thread on a core. */
void sampler_signal_when_running(sampler *self, uint32_t thread, uint64_t weight);

/* Frees the entry of a thread that has ended, or of any when the run does. */
void sampler_release(sampler *self, uint32_t thread);

#endif
