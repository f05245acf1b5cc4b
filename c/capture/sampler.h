/* The SIGPROF handler, which samples the thread that it interrupts. All of it is signal-safe. */
#ifndef TICKPROF_CAPTURE_SAMPLER_H
#define TICKPROF_CAPTURE_SAMPLER_H

#include <signal.h>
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
  walk_history history;
  bool has_timer;
  timer_t timer;
} sampled_thread;

typedef struct {
  const vm_target *target; /* this process */
  channel *to;
  bool user_time_only;
  sampled_thread threads[MAX_THREADS];
  walker walkers[WALKERS];
} sampler;

/* The handler. The signal's value is the number of the thread that receives it. */
void sampler_on_sigprof(int signal, siginfo_t *info, void *context);

/* Lets the handler use `self`, or with NULL makes it do nothing. */
void sampler_publish(sampler *self);

/* True while any thread is in the handler. */
bool sampler_is_in_use(void);

/* In a forked child, where no other thread is in the handler. */
void sampler_forget(void);

#endif
