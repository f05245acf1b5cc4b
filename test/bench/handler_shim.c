/* Preloaded by the benchmark, it stands between the kernel and the SIGPROF handler.
 * After shim_empty() the handler is not called, which gives the floor: the cost of the timer alone.
 * With SHIM_RESULT set it is timed, and shim_report() writes the nanoseconds since its last call to
 * that file. With SHIM_LONGEST, the longest call goes to that file at the end, in CPU time so that
 * losing the core does not count. */
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef int sigaction_function(int, const struct sigaction *, struct sigaction *);

static void (*real_handler)(int, siginfo_t *, void *);
static bool timing;
static clockid_t timing_clock;
static atomic_bool empty;
static atomic_long total, longest;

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
  total += spent;
  if (spent > longest)
    longest = spent;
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

static void write_time(const char *variable, long time) {
  const char *const path = getenv(variable);
  FILE *const result = path ? fopen(path, "w") : NULL;
  if (!result)
    return;
  (void)fprintf(result, "%ld.\n", time);
  (void)fclose(result);
}

void shim_report(void) {
  write_time("SHIM_RESULT", atomic_exchange(&total, 0));
}

__attribute__((destructor)) static void write_longest(void) {
  if (longest)
    write_time("SHIM_LONGEST", longest);
}
