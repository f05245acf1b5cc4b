/* Preloaded by the benchmark, it stands between the kernel and the SIGPROF handler.
 * After shim_empty() the handler is not called, which gives the floor: the cost of the timer alone.
 * With SHIM_RESULT set it is timed, and the median in nanoseconds goes to that file. With
 * SHIM_LONGEST, the longest call does, in CPU time so that losing the core does not count. */
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef int sigaction_function(int, const struct sigaction *, struct sigaction *);

enum { MOST_TIMES = 1 << 16 };

static void (*real_handler)(int, siginfo_t *, void *);
static bool timing;
static clockid_t timing_clock;
static atomic_bool empty;
static long times[MOST_TIMES];
static atomic_size_t time_count;

void shim_empty(void) {
  empty = true;
}

void shim_full(void) {
  empty = false;
}

static long nanoseconds(void) {
  struct timespec now;
  clock_gettime(timing_clock, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void shim(int signal, siginfo_t *info, void *context) {
  if (empty)
    return;
  if (!timing) {
    real_handler(signal, info, context);
    return;
  }
  const long start = nanoseconds();
  real_handler(signal, info, context);
  const long spent = nanoseconds() - start;
  const size_t index = time_count++;
  if (index < MOST_TIMES)
    times[index] = spent;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
  static sigaction_function *real;
  if (!real)
    *(void **)&real = dlsym(RTLD_NEXT, "sigaction");
  struct sigaction shimmed;
  if (signal == SIGPROF && action && (action->sa_flags & SA_SIGINFO)) {
    timing = getenv("SHIM_RESULT") || getenv("SHIM_LONGEST");
    timing_clock = getenv("SHIM_LONGEST") ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    real_handler = action->sa_sigaction;
    shimmed = *action;
    shimmed.sa_sigaction = shim;
    action = &shimmed;
  }
  const int result = real(signal, action, old);
  if (result == 0 && old && old->sa_sigaction == shim)
    old->sa_sigaction = real_handler;
  return result;
}

static int ascending(const void *left, const void *right) {
  return (*(const long *)left > *(const long *)right) -
         (*(const long *)left < *(const long *)right);
}

__attribute__((destructor)) static void write_result(void) {
  const size_t count = time_count < MOST_TIMES ? time_count : MOST_TIMES;
  const char *const longest = getenv("SHIM_LONGEST");
  const char *const path = longest ? longest : getenv("SHIM_RESULT");
  FILE *const result = count > 0 && path ? fopen(path, "w") : NULL;
  if (!result)
    return;
  qsort(times, count, sizeof *times, ascending);
  (void)fprintf(result, "%ld.\n", times[longest ? count - 1 : count / 2]);
  (void)fclose(result);
}
