/* The kernel's clocks, in nanoseconds. All are safe in a signal handler. */
#ifndef TICKPROF_OS_CLOCK_H
#define TICKPROF_OS_CLOCK_H

#include <stdint.h>
#include <sys/types.h>
#include <time.h>

#define MICROSECOND INT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

/* -1 if there is no such clock, as for a thread that has ended. */
static inline int64_t clock_read(clockid_t clock) {
  struct timespec time;
  return clock_gettime(clock, &time) == 0 ? time.tv_sec * SECOND + time.tv_nsec : -1;
}

static inline int64_t clock_now(void) {
  return clock_read(CLOCK_MONOTONIC);
}

static inline struct timespec clock_timespec(int64_t time) {
  return (struct timespec){.tv_sec = time / SECOND, .tv_nsec = time % SECOND};
}

/* Linux encodes a CPU clock as the owner's id, a bit for "thread" and the kind of time. libc
 * offers no way to name user time, or a thread by its kernel id. */
typedef enum { CLOCK_KIND_TICKS = 0, CLOCK_KIND_USER = 1, CLOCK_KIND_CPU = 2 } clock_kind;

static inline clockid_t clock_of_process(pid_t process, clock_kind kind) {
  return (clockid_t)(~(unsigned)process << 3 | kind);
}

static inline clockid_t clock_of_thread(pid_t tid, clock_kind kind) {
  return (clockid_t)(~(unsigned)tid << 3 | 4U | kind);
}

/* The period of the kernel's tick, at which it accounts user time. */
static inline int64_t clock_kernel_tick(void) {
  struct timespec tick = {0};
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  return tick.tv_nsec;
}

#endif
