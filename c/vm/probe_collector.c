/* Finds the garbage collector's flags, and sees them both set and clear.
 *
 * The collector saves the signal mask beside its flags, so collecting under an odd mask shows where
 * they are. It calls no hook while they are set, so a second thread watches them. */
#include <signal.h>
#include <stdatomic.h>

#include "os/clock.h"
#include "os/tasks.h"
#include "vm/probe_parts.h"

/* The flags are set for much of a loop of collections: chance cannot explain so many misses. */
enum { MAX_MISSES = 100 };

/* Ends the loop if the watcher gets no core. The flags have then been seen only when clear. */
#define MAX_WATCH_TIME (25 * MILLISECOND)

typedef struct {
  const vm_target *target;
  vm_address engine;
  uint64_t mask; /* its first word */
  atomic_bool seen, stop;
  atomic_int misses; /* each in another collection */
} watch;

/* The flags in a copy of the engine, or NULL before the first collection. */
static const char *find_flags(const watch *self, const char *copy) {
  for (size_t at = VM_WORD; at < ENGINE_MAX_SIZE - GC_SIZE; at += VM_WORD)
    if (load_u64(copy, at) == self->mask)
      return copy + at;
  return NULL;
}

static void *watch_flags(void *argument) {
  watch *const self = argument;
  const struct timespec pause = clock_timespec(10 * MICROSECOND);
  uint64_t inferences = 0;
  while (!self->stop && !self->seen) {
    char copy[ENGINE_MAX_SIZE];
    nanosleep(&pause, NULL);
    const char *const flags =
        vm_read(self->target, self->engine, copy, sizeof copy) ? find_flags(self, copy) : NULL;
    if (!flags)
      continue;
    self->seen = flags[GC_ACTIVE] == 1 && load_u32(flags, GC_BLOCKED) == 1 &&
                 load_u32(flags, GC_ENTERED) == 1;
    self->misses += !self->seen && load_u64(flags, GC_INFERENCES) != inferences;
    inferences = load_u64(flags, GC_INFERENCES);
  }
  return NULL;
}

/* False if Prolog cannot collect, or the watcher keeps missing the flags. */
static bool collect_watched(watch *self) {
  pthread_t watcher;
  if (task_start(&watcher, "tickprof probe", watch_flags, self) != 0)
    return false;
  const int64_t deadline = clock_read(CLOCK_THREAD_CPUTIME_ID) + MAX_WATCH_TIME;
  bool collected;
  do
    collected =
        PL_call_predicate(NULL, PL_Q_NODEBUG, PL_predicate("garbage_collect", 0, "system"), 0);
  while (collected && !self->seen && self->misses < MAX_MISSES &&
         clock_read(CLOCK_THREAD_CPUTIME_ID) < deadline);
  self->stop = true;
  pthread_join(watcher, NULL);
  return collected && (self->seen || self->misses < MAX_MISSES);
}

bool probe_collector(vm_target *target, const vm_specimens *known) {
  (void)known;
  sigset_t odd;
  sigset_t usual;
  sigemptyset(&odd);
  sigaddset(&odd, SIGRTMAX - 2);
  sigaddset(&odd, SIGRTMAX - 7);
  sigaddset(&odd, SIGRTMAX - 11);
  pthread_sigmask(SIG_BLOCK, &odd, &usual);
  pthread_sigmask(SIG_BLOCK, NULL, &odd);
  watch watched = {.target = target, .engine = current_engine(), .mask = load_u64(&odd, 0)};
  const bool collected = collect_watched(&watched);
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
  const size_t at = offset_of_word(target, watched.engine, ENGINE_MAX_SIZE - GC_SIZE, watched.mask);
  target->layout.engine_gc = at;
  target->layout.engine_size = at + GC_SIZE;
  char flags[GC_SIZE];
  return collected && at != NOT_FOUND &&
         vm_read(target, watched.engine + at, flags, sizeof flags) &&
         load_u64(flags, GC_INFERENCES) != 0 && flags[GC_ACTIVE] == 0 &&
         load_u32(flags, GC_BLOCKED) == 0 && load_u32(flags, GC_ENTERED) == 0;
}
