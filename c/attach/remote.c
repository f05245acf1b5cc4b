#include "attach/remote.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

#include "capture/weight.h"
#include "os/tracing.h"
#include "schedule/sampling.h"
#include "schedule/waits.h"
#include "vm/program_counter.h"

typedef enum { SAMPLED, PASSED, INTERRUPTED } outcome;

bool remote_open(remote_sampler *self, sampler *shared, channel *to, const run_options *options,
                 int tasks) {
  accounts *const threads = &self->outside.threads;
  memcpy(&self->target, options->target, sizeof self->target);
  run_options own = *options;
  own.target = &self->target;
  vm_forget_pc_place();
  shared->is_remote = true;
  threads->tasks = tasks;
  threads->goal = self->target.process;
  return accounts_open(threads, shared, to, &own);
}

/* A late tick stands for no more than the longest sleep between two. */
static outcome deliver(outside_sampler *self, uint32_t number, int64_t span, bool waiting) {
  const int64_t nominal = at_most(3 * self->threads.sampler->period / 2, span) / MICROSECOND;
  outside_deliver(self, (sample_request){(uint16_t)number, FROM_TICKER, (uint32_t)nominal},
                  waiting);
  return SAMPLED;
}

static void touch(const void *memory, size_t size) {
  enum { CACHE_LINE = 64 };
  for (size_t at = 0; at < size; at += CACHE_LINE)
    (void)((const volatile char *)memory)[at];
}

/* A core's caches go cold between two ticks, which makes a stop a third longer. What this fetches
 * is thrown away. It must not look at the stack: a delay that depends on what the thread is doing
 * would move samples from that to what follows. */
static void warm_caches(remote_sampler *self, uint32_t number) {
  touch(&self->outside.walker, sizeof self->outside.walker);
  touch(&self->target, sizeof self->target);
  touch(self->outside.threads.sampler->threads[number].history, sizeof(thread_history));
  prefetch_begin(&self->prefetched, self->target.process, &self->needs[number]);
}

static bool read_stopped(remote_sampler *self, uint32_t number, const stopped_thread *stopped) {
  prefetch_begin(&self->prefetched, self->target.process, &self->needs[number]);
  traced_registers traced;
  if (!tracing_read_registers(stopped, &traced) ||
      (self->outside.threads.sampler->user_time_only && traced_is_in_kernel(stopped->tid, &traced)))
    return false;
  const machine_registers registers = registers_of_traced(&traced);
  self->target.prefetched = &self->prefetched;
  const bool is_read = outside_read_stack(&self->outside, number, &registers, true);
  self->target.prefetched = NULL;
  return is_read;
}

/* Does all that it can while the thread runs. Its clock is read last: the kernel brings it up to
 * date as the thread stops. */
static outcome sample_running(remote_sampler *self, uint32_t number, int core, int64_t span) {
  outside_sampler *const outside = &self->outside;
  thread_account *const thread = &outside->threads.threads[number];
  if (!thread->name_final && !outside_identify(outside, number))
    return PASSED;
  const bool shares_core = core == sched_getcpu();
  if (!shares_core)
    warm_caches(self, number);
  stopped_thread stopped;
  const int error = tracing_stop(thread->tid, shares_core, &stopped);
  if (error)
    return error == EINTR ? INTERRUPTED : PASSED;
  const bool is_read = read_stopped(self, number, &stopped);
  tracing_release(&stopped);
  if (is_read)
    prefetch_learn(&self->prefetched, &self->needs[number]);
  thread->parked = false;
  return accounts_update(&outside->threads, number) && is_read
             ? deliver(outside, number, span, false)
             : PASSED;
}

static outcome sample_waiting(outside_sampler *self, uint32_t number, int64_t span) {
  thread_account *const thread = &self->threads.threads[number];
  if (!accounts_on_wall(&self->threads, thread) || !accounts_update(&self->threads, number))
    return PASSED;
  if ((thread->parked && thread->moved == 0) || outside_identify(self, number))
    outside_sample(self, number, FROM_TICKER, span, false);
  return thread->parked ? SAMPLED : PASSED;
}

typedef outcome waiting_sampler(outside_sampler *self, uint32_t number, int64_t span);

static outcome sample_thread(remote_sampler *self, uint32_t number, int64_t span,
                             waiting_sampler *if_waiting) {
  const accounts *const threads = &self->outside.threads;
  const task_stat seen = task_stat_of(threads->tasks, threads->threads[number].tid);
  return seen.runnable ? sample_running(self, number, seen.core, span)
                       : if_waiting(&self->outside, number, span);
}

static void review(outside_sampler *self) {
  const int64_t limit = accounts_unpaid_limit(&self->threads);
  for (uint32_t number = 0; number < self->threads.end; number++) {
    thread_account *const thread = &self->threads.threads[number];
    const int64_t cpu = thread->cpu;
    if (!accounts_update(&self->threads, number))
      continue;
    thread->parked = thread->parked && thread->cpu == cpu;
    const bool runs_prolog = outside_identify(self, number);
    accounts_review(&self->threads, number, runs_prolog, limit);
    if (runs_prolog)
      waits_review(self, number);
  }
  accounts_send_foreign(&self->threads);
  accounts_balance(&self->threads, limit);
}

bool remote_sample_all(remote_sampler *self, int64_t before, int64_t span, bool reviewing) {
  accounts *const threads = &self->outside.threads;
  accounts_discover(threads, before);
  for (uint32_t number = 0; number < threads->end; number++)
    if (threads->threads[number].tid &&
        sample_thread(self, number, span, sample_waiting) == INTERRUPTED)
      return false;
  if (reviewing)
    review(&self->outside);
  return true;
}

/* What was read is dropped if the thread has run meanwhile. */
static outcome sample_standing(outside_sampler *self, uint32_t number, int64_t span) {
  const thread_account *const thread = &self->threads.threads[number];
  if (!accounts_update(&self->threads, number))
    return PASSED;
  const int64_t cpu = thread->cpu;
  if (!outside_identify(self, number) || !outside_read_stack(self, number, NULL, false) ||
      task_stat_of(self->threads.tasks, thread->tid).runnable ||
      !accounts_update(&self->threads, number) || thread->cpu != cpu)
    return PASSED;
  return deliver(self, number, span, true);
}

void remote_sample_each_once(remote_sampler *self) {
  enum { TRIES = 20 }; /* a thread may wake while it is read, and must not hold up the others */
  const accounts *const threads = &self->outside.threads;
  for (uint32_t number = 0; number < threads->end; number++) {
    outcome result = PASSED;
    for (int i = 0; i < TRIES && result == PASSED && threads->threads[number].tid; i++)
      result = sample_thread(self, number, threads->sampler->period, sample_standing);
    if (result == INTERRUPTED)
      return;
  }
}

void remote_settle(remote_sampler *self, bool target_lives) {
  if (target_lives)
    review(&self->outside);
  accounts_settle(&self->outside.threads);
  waits_settle(&self->outside);
}
