/* The threads of the process, and the time that each has used but not yet been charged with.
 * Used under the ticker's lock.
 *
 * Threads are found by listing them, so creating one costs the host nothing. One that lives
 * between two ticks is never seen. Its time shows on the process's clock, and goes to the next
 * sampled thread that ends: those are a fair sample of their kind. */
#ifndef TICKPROF_SCHEDULE_ACCOUNTS_H
#define TICKPROF_SCHEDULE_ACCOUNTS_H

#include <sched.h>

#include "capture/sampler.h"
#include "os/tasks.h"
#include "util/map.h"

/* Times are nanoseconds. */
typedef struct {
  pid_t tid;       /* 0 in a free entry */
  int64_t cpu;     /* its CPU clock at the last look */
  int64_t latest;  /* the same, at the last reading, which may be later */
  int64_t moved;   /* how far that had moved since the look before */
  int64_t counted; /* its CPU or user clock, as the run counts it, at the last look */
  int64_t looked;  /* when that was */
  int64_t found;   /* when it was first seen */
  int64_t worked;  /* when it was last found to have run for more than a moment */
  int64_t debt;    /* on the run's clock */
  int64_t cpu_at_sample;
  int64_t ticked, cpu_at_tick; /* the clock of the kernel's ticks, and the CPU's when that moved */
  int64_t queued;              /* for a core, as it stood when the ticker stepped aside */
  uint64_t preemptions;
  uint64_t name_hash;
  bool named;      /* it has been seen to run Prolog, and the log has its name */
  bool name_final; /* it is past its start, during which it may still get an alias */
  bool just_woken; /* at this tick it has a core, but may still be inside a wait */
  bool displaced;  /* at this tick it has no core, perhaps because the ticker took it */
  bool sampled;
  bool collector; /* the gc thread, whose waiting is nobody's time */
  bool parked;    /* its last sample found it waiting, and it has not run since */
} thread_account;

typedef struct {
  sampler *sampler;
  log_clock clock;
  DIR *tasks;
  pid_t ticker;
  map selected; /* the tids to sample; empty for all */
  map numbers;  /* from tid to its index + 1 */
  uint32_t end; /* of the entries in use */
  int64_t process_counted;
  int64_t unclaimed; /* time of threads that ended unseen or unsampled */
  int64_t explained; /* how far the process's CPU clock can be, going by the threads' */
  cpu_set_t cores;   /* on which any of the threads may run */
  thread_account threads[MAX_THREADS];
} accounts;

static inline bool accounts_on_wall(const accounts *self, const thread_account *thread) {
  return self->clock == LOG_CLOCK_WALL && !thread->collector;
}

/* Lists the threads, and starts their accounts from now. */
void accounts_begin(accounts *self);

/* Adds threads born since the last call. */
void accounts_discover(accounts *self, int64_t period);

/* Reads a thread's clocks. False if the entry is free, or has just become so. */
bool accounts_update(accounts *self, uint32_t number);

/* The thread's CPU clock, or -1 if it has ended. */
int64_t accounts_read_cpu(accounts *self, thread_account *thread);

/* A look at a parked thread that is known not to have run, with no system call. */
void accounts_update_parked(accounts *self, uint32_t number, int64_t now);

/* The ticker's time is on the process's clock, but is nobody's. */
void accounts_update_ticker(accounts *self);

/* Just after that: whether the process's clock shows less than `slack` beyond what readings of its
 * threads' clocks have shown. If not, the caller must look at every thread. The kernel adds a
 * thread's time to that clock only as it leaves a core, or at the kernel's tick. */
bool accounts_explains_process(accounts *self, int64_t slack);

/* After a look at every thread: notes the process's time that none of them explains. */
void accounts_balance(accounts *self, int64_t period);

/* Takes what a sample of the thread would stand for, in microseconds. */
uint64_t accounts_charge(accounts *self, uint32_t number);

/* Writes down the time that no tick has covered. */
void accounts_settle(accounts *self);

#endif
