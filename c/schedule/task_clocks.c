#include "schedule/task_clocks.h"

#include <errno.h>
#include <unistd.h>

#include "os/task_clock.h"

_Static_assert(MAX_TASK_CLOCKS <= 64, "one word has a bit for each");

/* Its descriptor, or -1. */
static int clock_of(const task_clocks *self, const sampler *shared, uint32_t thread) {
  for (uint64_t rest = self->open; rest; rest &= rest - 1) {
    const int file = __builtin_ctzll(rest);
    const sample_request request = shared->task_clocks[file];
    if (request.nominal && request.thread == thread)
      return file;
  }
  return -1;
}

void task_clocks_withdraw(const task_clocks *self, sampler *shared, uint32_t thread) {
  const int file = clock_of(self, shared, thread);
  if (file >= 0)
    shared->task_clocks[file] = (sample_request){0};
  shared->threads[thread].audit_is_blind = false;
}

/* A signal that stays pending in a thread which blocks it would outlive an exec. */
static bool can_open(const task_clocks *self, const accounts *threads, pid_t tid) {
  enum { OTHER_FILES = 8 };
  return self->may_open && !self->is_refused &&
         __builtin_popcountll(self->open) < MAX_TASK_CLOCKS - OTHER_FILES &&
         !(task_status_of(threads->tasks, tid).blocked >> (SIGPROF - 1) & 1);
}

bool task_clocks_use(task_clocks *self, accounts *threads, uint32_t number, request_origin origin,
                     int64_t periods) {
  sampler *const shared = threads->sampler;
  const int64_t period =
      shared->timer_period * periods * 9382 / 10000; /* no loop is likely to share it */
  const sample_request request = {(uint16_t)number, (uint16_t)origin,
                                  (uint32_t)(period / MICROSECOND)};
  const int present = clock_of(self, shared, request.thread);
  const sample_request held = present >= 0 ? shared->task_clocks[present] : (sample_request){0};
  if (held.nominal == request.nominal && held.origin == request.origin)
    return true;
  task_clocks_withdraw(self, shared, request.thread);
  const pid_t tid = threads->threads[request.thread].tid;
  if (!can_open(self, threads, tid))
    return false;
  const int file = task_clock_open(tid, request.nominal * MICROSECOND, SIGPROF);
  self->is_refused = file < 0 && errno != ESRCH;
  if (file >= MAX_TASK_CLOCKS)
    close(file);
  if (file < 0 || file >= MAX_TASK_CLOCKS)
    return false;
  self->open |= UINT64_C(1) << file;
  shared->threads[request.thread].audit_is_blind = request.origin == FROM_AUDIT;
  shared->task_clocks[file] = request;
  return true;
}

void task_clocks_tidy(task_clocks *self, accounts *threads) {
  for (uint64_t rest = self->open; rest; rest &= rest - 1) {
    const int file = __builtin_ctzll(rest);
    const sample_request request = threads->sampler->task_clocks[file];
    if (request.nominal && threads->threads[request.thread].method != BY_NOBODY)
      continue;
    threads->sampler->task_clocks[file] = (sample_request){0};
    close(file);
    self->open &= ~(UINT64_C(1) << file);
  }
}
