/* What the ticker does, given what it has observed. These functions touch only their arguments.
 * Times are nanoseconds. */
#ifndef TICKPROF_SCHEDULE_POLICY_H
#define TICKPROF_SCHEDULE_POLICY_H

#include <stdbool.h>
#include <stdint.h>

#include "os/clock.h"

/* By now a woken thread has left the system call in which it waited. */
#define LEAVES_A_WAIT (25 * MICROSECOND)

/* ---- Who samples a thread ---- */

typedef enum { BY_NOBODY, BY_TIMER, BY_TICKER, BY_TASK_CLOCK } method;

typedef struct {
  bool runs_prolog;
  bool counts_waiting; /* its time is wall time */
  bool idle;
  bool mostly_computes;
  bool timer_fails;   /* it has none, or the thread runs in step with the kernel's tick */
  bool timer_is_slow; /* the period is shorter than the kernel's tick */
  bool waits_often;
  bool is_in_step; /* with the kernel's tick; then `timer_fails` too */
  bool is_crowded; /* it has queued for a core, and then the ticker runs at that tick too */
} thread_habits;

method policy_method(const thread_habits *seen);

bool policy_is_idle(int64_t span, int64_t cpu);

/* True if the thread has too few samples for its own weights to even out. */
bool policy_is_light(int64_t span, int64_t cpu);

bool policy_waits_often(int64_t cpu, uint64_t waits);

typedef enum { TOO_SOON, PLAUSIBLE, IN_STEP } timer_verdict;

/* Judges how often a timer has fired while its thread used `periods` of CPU time. */
timer_verdict policy_judge_timer(int64_t periods, uint32_t ticks, bool is_first);

/* A running measure of the CPU time that a timer has failed to find, after `cpu` more of it with
 * `ticks`. It stays near 0 while chance alone is at work. */
int64_t policy_shortfall(int64_t before, int64_t cpu, uint32_t ticks, int64_t period);

bool policy_is_missed(int64_t shortfall, int64_t period);

/* ---- How the ticker samples a thread ---- */

typedef enum { UNASKED, NO, YES } answer;

typedef struct {
  bool counts_waiting;
  bool parked;    /* its last sample found it waiting */
  bool in_bursts; /* it seldom runs from one update to the next */
  bool in_handler;
  bool has_timer;          /* which takes the time that it spends on a core */
  int64_t interval, moved; /* the wall's clock and its own, since the last update */
  answer on_core, stays_on_core, in_clause, runnable, preempted;
} thread_state;

typedef enum {
  SKIP,
  LEAVE_TO_TIMER,
  REPEAT_WAIT,
  BLAME_PROFILER,
  SIGNAL,
  READ_AS_RUNNING,
  READ_AS_WAITING,
  ASK_ON_CORE, /* from here on: find that out, and ask again */
  ASK_STAYS_ON_CORE,
  ASK_IN_CLAUSE,
  ASK_KERNEL, /* for `runnable` and `preempted` */
} step;

step policy_step(const thread_state *seen);

/* ---- When the ticker wakes ---- */

/* For how long ... */
typedef struct {
  int64_t unchanged; /* no thread has been born */
  int64_t quiet;     /* the process has done next to nothing */
  int64_t lasting;   /* no thread has ended */
} process_history;

/* The mean time to the next waking. */
int64_t policy_sleep(int64_t period, bool samples_a_thread, process_history since);

/* A random time within `span` around 0. Over one whole period, it makes each tick's place in a loop
 * of that period independent of the last. `random` is the generator's state. */
int64_t policy_jitter(uint64_t *random, int64_t span);

/* The time between two updates of every thread. */
int64_t policy_review_interval(uint32_t threads);

#endif
