#include "schedule/policy.h"

#include "capture/weight.h"
#include "util/hash.h"

/* A thread that went without a core for less than this has not been waiting for a time-out. */
#define SHORTEST_WAIT (100 * MICROSECOND)

/* A thread that shares the ticker's core goes without it for up to this long at each tick. */
#define LONGEST_TICK (500 * MICROSECOND)

/* The ticker is blind for some 40 us around each wait, which is 2% of this. */
#define SHORTEST_STRETCH (2 * MILLISECOND)

/* A longer sleep costs less, and leaves a new thread unsampled for longer. */
#define LONGEST_BUSY_SLEEP                                                                         \
  (54 * MILLISECOND) /* with its jitter, still more than between two reviews */
#define LONGEST_SLEEP (200 * MILLISECOND)

/* A process in which a thread has ended may start one for each job, however rare. */
#define JOBS_RECUR (60 * SECOND)

enum {
  IDLE_PART = 100,      /* of a core; a thread below it is not worth the ticker's wakings */
  LIGHT_PART = 8,       /* of a core; below it, one review spans a sample or two */
  DISPLACED_PART = 8,   /* of its running time; a thread that stood for longer may have waited */
  IDLE_SLEEP_PART = 32, /* of the time for which the process has been idle */
  SLEEP_PART = 8,       /* of the time for which no thread has been born: so much may be missed */
  TOLERATED_PART = 16,  /* of a thread's time, which its timer may fail to find */
  MOST_SHORTFALL = 48,  /* periods */
};

/* A timer costs no waking, sees bursts of any length, and cannot disturb a wait. So the ticker
 * takes only what a timer cannot do. A task clock is blind in system calls, so it is only for a
 * thread whose timer is known to be wrong. In wall time the ticker takes the waits beside a timer,
 * whose rare ticks among many of those would weigh too little. */
method policy_method(const thread_habits *seen) {
  if (!seen->runs_prolog)
    return BY_NOBODY;
  if (seen->counts_waiting)
    return seen->mostly_computes && !seen->timer_fails && !seen->timer_is_slow ? BY_TIMER
                                                                               : BY_TICKER;
  if (seen->is_in_step && !seen->timer_is_slow)
    return BY_TASK_CLOCK;
  if (seen->idle)
    return BY_TIMER;
  return seen->timer_fails || (seen->timer_is_slow && !seen->waits_often) ? BY_TICKER : BY_TIMER;
}

bool policy_is_idle(int64_t span, int64_t cpu) {
  return IDLE_PART * cpu < span;
}

bool policy_is_light(int64_t span, int64_t cpu) {
  return LIGHT_PART * cpu < span;
}

bool policy_waits_often(int64_t cpu, uint64_t waits) {
  return cpu < (int64_t)waits * SHORTEST_STRETCH;
}

/* Bursts that follow the clock meet the kernel's tick never, or always. Chance gives a sixth of the
 * ticks due, or three times as many, once in a million tries. A thread's first trial is quicker,
 * and wrong once in a hundred, since a light thread may never use the time for a full one. */
timer_verdict policy_judge_timer(int64_t periods, uint32_t ticks, bool is_first) {
  enum { ENOUGH = 24, ENOUGH_AT_FIRST = 5, TOO_FEW = 6, TOO_MANY = 3 };
  if (is_first && periods >= ENOUGH_AT_FIRST + TOO_MANY * (int64_t)ticks)
    return IN_STEP;
  if (periods < ENOUGH)
    return ticks < TOO_MANY * ENOUGH ? TOO_SOON : IN_STEP;
  return TOO_FEW * (int64_t)ticks <= periods || ticks >= TOO_MANY * periods ? IN_STEP : PLAUSIBLE;
}

int64_t policy_shortfall(int64_t before, int64_t cpu, uint32_t ticks, int64_t period) {
  const int64_t after = before + cpu - cpu / TOLERATED_PART - ticks * period;
  return at_most(MOST_SHORTFALL * period, at_least(0, after));
}

bool policy_is_missed(int64_t shortfall, int64_t period) {
  return 3 * shortfall > MOST_SHORTFALL * period;
}

/* A thread on a core may have been woken just now, and still be inside its wait. If it stops while
 * it is watched, its time was spent on entering the place where it stands. */
static step step_on_core(const thread_state *seen, int64_t stood) {
  if ((stood < SHORTEST_WAIT && stood < seen->moved) || seen->stays_on_core == YES)
    return SIGNAL;
  if (seen->stays_on_core == UNASKED)
    return ASK_STAYS_ON_CORE;
  return READ_AS_RUNNING;
}

/* A thread without a core waits, or has lost its core to the ticker, or to someone else. In CPU
 * time only the second counts: the others stand where no time is spent. Waits happen in foreign
 * predicates, so a thread in a clause can be signalled, which also tells its instruction. */
static step step_off_core(const thread_state *seen, bool displaced) {
  if ((displaced || seen->preempted == YES) && seen->in_clause != NO)
    return seen->in_clause == YES ? SIGNAL : ASK_IN_CLAUSE;
  if (seen->parked && seen->moved < SHORTEST_WAIT)
    return READ_AS_WAITING; /* it has only stirred, and asking the kernel is costly */
  if (!displaced && !seen->in_bursts && !seen->counts_waiting)
    return SKIP;
  if (seen->runnable == UNASKED)
    return ASK_KERNEL;
  if (!seen->counts_waiting)
    return seen->preempted == YES ? READ_AS_RUNNING : SKIP;
  return seen->runnable == YES ? READ_AS_RUNNING : READ_AS_WAITING;
}

step policy_step(const thread_state *seen) {
  if (seen->moved == 0 && (seen->parked || !seen->counts_waiting))
    return seen->parked ? REPEAT_WAIT : SKIP;
  if (seen->in_handler)
    return seen->has_timer ? LEAVE_TO_TIMER : BLAME_PROFILER;
  if (seen->on_core == UNASKED)
    return ASK_ON_CORE;
  const int64_t stood = seen->interval - seen->moved;
  if (seen->on_core == YES)
    return seen->has_timer ? LEAVE_TO_TIMER : step_on_core(seen, stood);
  const bool displaced =
      stood < seen->moved && (stood < LONGEST_TICK || DISPLACED_PART * stood < seen->moved);
  const step next = step_off_core(seen, displaced);
  return seen->has_timer && displaced && (next == SIGNAL || next == READ_AS_RUNNING)
             ? LEAVE_TO_TIMER
             : next;
}

/* With no thread of its own to sample, the ticker wakes to find new threads. Its first sample of
 * one then stands for the whole sleep. So while threads come and go, that must be no more than a
 * sample may weigh. */
int64_t policy_sleep(int64_t period, bool samples_a_thread, process_history since) {
  if (samples_a_thread)
    return period;
  const int64_t wanted = since.lasting < JOBS_RECUR
                             ? 0
                             : at_least(at_most(LONGEST_BUSY_SLEEP, since.unchanged / SLEEP_PART),
                                        since.quiet / IDLE_SLEEP_PART);
  return at_most(LONGEST_SLEEP, at_least((MOST_PERIODS - 1) * period, wanted));
}

int64_t policy_jitter(uint64_t *random, int64_t span) {
  *random = hash_word(*random, (uint64_t)span) + 1;
  return (int64_t)(*random % (uint64_t)span) - span / 2;
}

/* Reading a clock takes about a microsecond, so reviews stay under 0.2% of a core. The shortest
 * interval gives a busy thread a dozen samples to be judged by. */
int64_t policy_review_interval(uint32_t threads) {
  return at_least(50 * MILLISECOND, 500 * MICROSECOND * threads);
}
