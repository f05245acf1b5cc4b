/* The threads of the process, and the time that each has used but no sample has been charged with.
 * Used under the ticker's lock.
 *
 * Threads are found by listing them, so creating one costs the host nothing. One that lives
 * between two listings is never seen. Its time shows on the process's clock and goes to a pool, as
 * does that of threads which run little. The samples of all such threads pay the pool off: they are
 * a fair sample of their kind. */
#ifndef TICKPROF_SCHEDULE_ACCOUNTS_H
#define TICKPROF_SCHEDULE_ACCOUNTS_H

#include "capture/sampler.h"
#include "os/tasks.h"
#include "schedule/policy.h"
#include "util/map.h"

/* Where a thread stood at some time. */
typedef struct {
  int64_t time, cpu;
  uint64_t count; /* of whatever is being counted since */
} thread_mark;

/* The time that a thread has waited, in a run that does not count it. See waits.h. */
typedef struct {
  thread_mark looked; /* counts its time in the queue for a core, as `reviewed` does */
  int64_t unplaced;   /* no look has seen where */
  int64_t unsent;     /* at the place of its latest wait */
  int64_t sent;       /* when that place last got some */
  bool is_waiting;    /* at the last look */
} wait_account;

/* Times are nanoseconds. */
typedef struct {
  pid_t tid;               /* 0 in a free entry */
  int64_t found;           /* when it was first seen */
  int64_t updated, cpu;    /* the last update, and its CPU clock then */
  int64_t interval, moved; /* how far those two were from the update before */
  int64_t counted;         /* its CPU or user clock, as the run counts it */
  thread_mark ticked;      /* when the kernel's tick last found it; `time` adds those ticks up */
  thread_mark reviewed;    /* counts its time in the queue for a core, or is 0 */
  thread_mark timed;       /* since when the ticks of its timer are counted */
  thread_mark stretched;   /* counts its waits */
  uint64_t queued;         /* accounts_time_queued(), once it has been read */
  wait_account waits;
  sampled_lock lock; /* that its latest wait was for */
  int64_t unblamed;  /* of the time that it has waited for that: no holder's stack has it yet */
  int64_t forgiven;  /* its CPU clock when its time was last dropped */
  int64_t timer_fails_until;
  bool timer_was_judged;
  bool is_doubted; /* its timer is, so it is audited in each period */
  uint64_t preemptions;
  uint32_t ticks_at_update, ticks_at_review;
  int64_t shortfall; /* see policy_shortfall() */
  uint64_t name_hash;
  method method;
  thread_habits habits;
  bool named;        /* it has been seen to run Prolog, and the log has its name */
  bool name_final;   /* it is past its start, during which it may still get an alias */
  bool collector;    /* the gc thread, whose waiting is nobody's time */
  bool waits_judged; /* `habits.waits_often` has been measured */
  bool parked;       /* its last sample found it waiting */
} thread_account;

typedef struct {
  sampler *sampler;
  log_clock clock;
  int tasks;        /* a descriptor, in the table of the thread that has the lock */
  bool is_listed;   /* the threads could be listed when sampling began */
  map selected;     /* the tids to sample; empty for all */
  map numbers;      /* from tid to its index + 1 */
  uint32_t end;     /* of the entries in use */
  pid_t goal;       /* the thread that first started the sampling */
  uint32_t flags;   /* of the latest resume */
  int64_t foreign;  /* CPU time of threads that run no Prolog, which the log does not have yet */
  int64_t brief;    /* likewise, what was lost while threads were ending */
  int64_t last_end; /* when a thread was last found to have ended, or 0 */
  int64_t process_counted;
  int64_t explained;     /* what the threads' clocks have shown since that reading */
  int64_t ended;         /* the unpaid time of the threads that have ended since */
  int64_t foreign_ended; /* the most that those of them which ran no Prolog can have used */
  thread_account threads[MAX_THREADS];
} accounts;

static inline bool accounts_on_wall(const accounts *self, const thread_account *thread) {
  return self->clock == LOG_CLOCK_WALL && !thread->collector;
}

/* Goes by the last update. */
static inline thread_mark accounts_mark(const thread_account *thread, uint64_t count) {
  return (thread_mark){thread->updated, thread->cpu, count};
}

/* Also sets the sampler up. False when memory is short. */
bool accounts_open(accounts *self, sampler *shared, channel *to, const run_options *options);

/* Logs that sampling goes on at this period, in microseconds. `flags` are LOG_FLAG_*. */
void accounts_set_period(accounts *self, uint32_t period, uint32_t flags);

/* -1 if the thread has ended. */
int64_t accounts_read_clock(const accounts *self, const thread_account *thread, clock_kind kind);

/* One more than task_time_queued() at the last update, so that 0 can mean "not read". */
uint64_t accounts_time_queued(const accounts *self, thread_account *thread);

/* The time that the thread has used and no sample has covered, as far as that is known. */
int64_t accounts_backlog(const accounts *self, uint32_t number);

/* Lists the threads, and starts their accounts from now. */
void accounts_begin(accounts *self);

/* Adds the threads born since the last call, which was at `since`. True if there was one. */
bool accounts_discover(accounts *self, int64_t since);

/* Updates a thread's account from its clocks. False if the entry is free, or has just become so. */
bool accounts_update(accounts *self, uint32_t number);

/* From here on, all go by the last update. This drops the thread's unpaid time as not Prolog's. */
void accounts_forgive(accounts *self, uint32_t number);

/* Counts the gc thread's time on its CPU clock. */
void accounts_note_collector(accounts *self, uint32_t number);

/* The unpaid time that samples will soon pay off. */
int64_t accounts_unpaid_limit(const accounts *self);

/* Moves a light thread's unpaid time to the pool, and counts what exceeds `limit` as lost. */
void accounts_tidy(accounts *self, uint32_t number, bool light, int64_t limit);

/* Tidies a thread that runs Prolog, by its work since the last review. True if that was heavy. */
bool accounts_review(accounts *self, uint32_t number, bool runs_prolog, int64_t limit);

/* After an update of every thread: pools the process's time that none of them explains, and returns
 * it. What exceeds `limit` there is counted as lost. */
int64_t accounts_balance(accounts *self, int64_t limit);

/* Logs the time of threads that run no Prolog or were too brief, if it is worth an event. */
void accounts_send_foreign(accounts *self);

/* After accounts_balance(): writes down all the time that no sample has covered. */
void accounts_settle(accounts *self);

/* Once no handler runs. */
void accounts_free(accounts *self);

#endif
