/* The SIGPROF handler, which samples the thread that it interrupts. All of it is signal-safe. */
#ifndef TICKPROF_CAPTURE_SAMPLER_H
#define TICKPROF_CAPTURE_SAMPLER_H

#include <signal.h>
#include <time.h>

#include "capture/audit.h"
#include "capture/walker.h"

enum {
  MAX_THREADS = 4096,   /* the handler cannot follow a table that grows; others go unsampled */
  MAX_TASK_CLOCKS = 64, /* the descriptors below this one can be those of task clocks */
  WALKERS = 16,         /* handlers that can run at once */
};

/* The sizes at which a thread was last asked for a snapshot, with and without garbage. */
typedef struct {
  pid_t tid;
  uint64_t used, live;
} stack_marks;

typedef enum {
  FROM_TIMER,      /* the thread's CPU timer */
  FROM_TICKER,     /* for a sample */
  FROM_DISCOVERY,  /* the ticker, for its first sample of a thread */
  FROM_AUDIT,      /* the ticker or a task clock, for a stack that is not logged */
  FROM_TASK_CLOCK, /* for a sample */
} request_origin;

/* A timer's signal carries one. Unless its origin is FROM_TIMER, it only names the thread. */
typedef struct {
  uint16_t thread;
  uint16_t origin;
  uint32_t nominal; /* the microseconds that a sample from the ticker stands for */
} sample_request;

_Static_assert(sizeof(sample_request) == sizeof(union sigval), "it is a signal's value");

typedef struct {
  bool exists;
  timer_t id;
} thread_timer;

/* What a thread's samples leave for its later ones. */
typedef struct {
  audit audit;
  walk_history walks;
} thread_history;

/* What the handler knows of a thread. Its index is the thread's number in the log. Times are
 * nanoseconds. */
typedef struct {
  _Atomic pid_t tid;
  _Atomic vm_address pthread;
  _Atomic vm_address engine_slot; /* 0 until it is known to be libswipl's */
  _Atomic clockid_t clock;        /* on which its time is counted */
  int64_t reading;                /* of that at the last update, for another process */
  _Atomic int64_t paid_until;     /* on that clock */
  _Atomic bool pooled;            /* it runs too little to even out its own luck */
  _Atomic bool is_missed;         /* part of its time is where no tick can find it */
  _Atomic uint32_t timer_ticks;
  _Atomic bool in_handler;
  _Atomic int64_t backlog;     /* what was unpaid when a task clock took over */
  _Atomic bool audit_is_blind; /* in the kernel, since a task clock takes it */
  thread_timer periodic, on_request;
  _Atomic sample_request request; /* the ticker's latest */
  void *_Atomic alt_stack;
  thread_history *history; /* it stays when the entry is freed */
  stack_marks marks;
} sampled_thread;

typedef struct {
  const vm_target *target;
  bool is_remote; /* the target is another process, so no handler runs */
  channel *to;
  bool user_time_only;
  _Atomic bool sampling;
  _Atomic int64_t period, timer_period;
  _Atomic int64_t pool; /* the unpaid time of pooled threads, and of those that have ended */
  uint32_t timers;      /* how many exist */
  bool lacks_timer;     /* one could not be made */
  _Atomic sample_request
      task_clocks[MAX_TASK_CLOCKS]; /* by descriptor; unwanted unless `nominal` */
  sampled_thread threads[MAX_THREADS];
  walker walkers[WALKERS];
} sampler;

void sampler_on_sigprof(int signal, siginfo_t *info, void *context);

/* Charges the thread with one sample, and returns its weight in microseconds. */
uint64_t sampler_charge(sampler *self, sample_request request);

/* Does with a stack what the request asks for. False if it was not logged. */
bool sampler_deliver(sampler *self, sample_request request, sample_message *message);

/* Lets the handler use `self`, or with NULL makes it do nothing. */
void sampler_publish(sampler *self);

/* Makes a sample raise this signal of Prolog's when its thread's stacks have doubled; 0 for none.
 */
void sampler_watch_stacks(int signal);

/* The calling thread's number in the log. False if it is not being sampled. */
bool sampler_own_thread(uint32_t *number);

/* True while any thread is in the handler. */
bool sampler_is_in_use(void);

/* In a forked child, where no other thread is in the handler. */
void sampler_forget(void);

#endif
