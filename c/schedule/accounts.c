#include "schedule/accounts.h"

#include <stdlib.h>

#include "os/clock.h"
#include "schedule/signaller.h"

/* Beyond this many periods, unexplained time is not that of short Prolog threads: one of them
 * would have been sampled. */
enum { MAX_UNCLAIMED_PERIODS = 64 };

/* A signal that stays undelivered for this long, and for many periods, is blocked. */
#define BLOCKED_AFTER (500 * MILLISECOND)

/* The process's clock is read a little after those of its threads. */
#define CLOCKS_DISAGREE_BY (5 * MILLISECOND)

/* Idle Prolog threads wake four times a second, to look for signals. That takes less than this. */
#define A_MOMENT (200 * MICROSECOND)

static clock_kind counted_kind(const accounts *self) {
  return self->clock == LOG_CLOCK_USER ? CLOCK_KIND_USER : CLOCK_KIND_CPU;
}

static bool has_unclaimed_time(const accounts *self) {
  return self->clock != LOG_CLOCK_WALL && self->selected.count == 0;
}

static void add_thread(accounts *self, pid_t tid, int64_t born) {
  uint32_t number = 0;
  while (number < self->end && self->threads[number].tid != 0)
    number++;
  if (number == MAX_THREADS || !map_put(&self->numbers, (uint64_t)tid, number + 1))
    return;
  self->end += number == self->end;
  self->threads[number] = (thread_account){.tid = tid, .looked = born, .found = clock_now()};
  sampled_thread *const shared = &self->sampler->threads[number];
  shared->engine_slot = 0;
  shared->tid = tid;
  cpu_set_t cores;
  if (sched_getaffinity(tid, sizeof cores, &cores) == 0)
    CPU_OR(&self->cores, &self->cores, &cores);
}

static void add_new_threads(accounts *self, int64_t born) {
  rewinddir(self->tasks);
  for (pid_t tid = tasks_next(self->tasks); tid != 0; tid = tasks_next(self->tasks))
    if (!map_get(&self->numbers, (uint64_t)tid) &&
        (self->selected.count == 0 || map_get(&self->selected, (uint64_t)tid)))
      add_thread(self, tid, born);
}

void accounts_begin(accounts *self) {
  add_new_threads(self, 0);
  for (uint32_t number = 0; number < self->end; number++) {
    thread_account *const thread = &self->threads[number];
    /* User time that was charged ahead of the kernel stays so, or each pause would add some. */
    const int64_t credit = thread->debt;
    if (accounts_update(self, number)) {
      thread->debt = credit;
      thread->cpu_at_sample = thread->cpu;
    }
  }
  self->process_counted = clock_read(clock_of_process(counted_kind(self)));
  self->unclaimed = 0;
}

void accounts_discover(accounts *self, int64_t period) {
  /* A thread is first seen with a chance in proportion to its life, so that look is worth a
   * whole period of wall time. */
  if (self->selected.count == 0 && tasks_count(self->tasks) != self->numbers.count)
    add_new_threads(self, clock_now() - period);
}

static void take_back_owed(accounts *self, uint32_t number) {
  const uint64_t owed = atomic_exchange(&self->sampler->threads[number].owed, 0);
  self->threads[number].debt += (int64_t)owed * MICROSECOND;
}

static void pay_debt(accounts *self, uint32_t number) {
  thread_account *const thread = &self->threads[number];
  if (thread->named && thread->debt >= MICROSECOND)
    channel_send_borrowed(self->sampler->to, number, LOG_STATE_RUNNING,
                          (uint64_t)(thread->debt / MICROSECOND), LOG_SAMPLE_NO_TICK);
  if (thread->debt > 0)
    thread->debt = 0;
}

static void remove_thread(accounts *self, uint32_t number) {
  thread_account *const thread = &self->threads[number];
  take_back_owed(self, number);
  if (has_unclaimed_time(self)) {
    self->unclaimed += thread->debt;
    thread->debt = thread->sampled && self->unclaimed > 0 ? self->unclaimed : 0;
    self->unclaimed -= thread->debt;
  }
  if (thread->sampled)
    pay_debt(self, number);
  map_remove(&self->numbers, (uint64_t)thread->tid);
  signaller_release(self->sampler, number);
  thread->tid = 0;
}

int64_t accounts_read_cpu(accounts *self, thread_account *thread) {
  const int64_t cpu = clock_read(clock_of_thread(thread->tid, CLOCK_KIND_CPU));
  if (cpu > thread->latest) {
    self->explained += cpu - thread->latest;
    thread->latest = cpu;
  }
  return cpu;
}

/* The user time that the thread has gained. The user clock counts the kernel's ticks, and a thread
 * on a crowded core can miss half of those. So they only say which share of the exact CPU time was
 * the user's. */
static int64_t gain_user_time(thread_account *thread, int64_t cpu, int64_t user_ticks) {
  const int64_t ticked = clock_read(clock_of_thread(thread->tid, CLOCK_KIND_TICKS));
  if (ticked <= thread->ticked)
    return 0;
  const double share = (double)user_ticks / (double)(ticked - thread->ticked);
  const int64_t gain = (int64_t)(share * (double)(cpu - thread->cpu_at_tick));
  thread->ticked = ticked;
  thread->cpu_at_tick = cpu;
  return gain;
}

bool accounts_update(accounts *self, uint32_t number) {
  thread_account *const thread = &self->threads[number];
  if (thread->tid == 0)
    return false;
  const int64_t cpu = accounts_read_cpu(self, thread);
  const int64_t counted = self->clock != LOG_CLOCK_USER ? cpu
                          : cpu == thread->cpu
                              ? thread->counted
                              : clock_read(clock_of_thread(thread->tid, CLOCK_KIND_USER));
  /* A clock that went back is that of a new thread with the same id. */
  if (cpu < thread->cpu || counted < thread->counted) {
    remove_thread(self, number);
    return false;
  }
  const int64_t now = clock_now();
  if (accounts_on_wall(self, thread))
    thread->debt += now - thread->looked;
  else if (self->clock != LOG_CLOCK_USER)
    thread->debt += cpu - thread->cpu;
  else if (cpu != thread->cpu)
    thread->debt += gain_user_time(thread, cpu, counted - thread->counted);
  self->unclaimed -= counted - thread->counted;
  thread->moved = cpu - thread->cpu;
  thread->parked = thread->parked && thread->moved == 0;
  thread->cpu = cpu;
  thread->counted = counted;
  thread->looked = now;
  if (thread->moved > A_MOMENT)
    thread->worked = now;
  return true;
}

void accounts_update_parked(accounts *self, uint32_t number, int64_t now) {
  thread_account *const thread = &self->threads[number];
  thread->debt += now - thread->looked;
  thread->looked = now;
}

void accounts_update_ticker(accounts *self) {
  const uint64_t entry = map_get(&self->numbers, (uint64_t)self->ticker);
  if (entry) {
    accounts_update(self, (uint32_t)entry - 1);
    self->threads[entry - 1].debt = 0;
  }
}

bool accounts_explains_process(accounts *self, int64_t slack) {
  const int64_t process = clock_read(clock_of_process(CLOCK_KIND_CPU));
  if (llabs(process - self->explained) < slack)
    return true;
  self->explained = process;
  return false;
}

void accounts_balance(accounts *self, int64_t period) {
  if (!has_unclaimed_time(self))
    return;
  const int64_t counted = clock_read(clock_of_process(counted_kind(self)));
  self->unclaimed += counted - self->process_counted;
  self->process_counted = counted;
  const int64_t limit = MAX_UNCLAIMED_PERIODS * (period > MILLISECOND ? period : MILLISECOND);
  if (self->unclaimed > limit)
    self->unclaimed = limit;
}

uint64_t accounts_charge(accounts *self, uint32_t number) {
  thread_account *const thread = &self->threads[number];
  sampled_thread *const shared = &self->sampler->threads[number];
  if ((int64_t)shared->owed * MICROSECOND > BLOCKED_AFTER + 8 * thread->debt)
    channel_count_lost(self->sampler->to, 1, atomic_exchange(&shared->owed, 0));
  int64_t weight = thread->debt;
  if (self->clock == LOG_CLOCK_USER) {
    /* User time comes in whole kernel ticks. One tick of credit evens that out. */
    const int64_t cpu = thread->cpu - thread->cpu_at_sample;
    weight += clock_kernel_tick();
    weight = weight < cpu ? weight : cpu;
  }
  if (weight < MICROSECOND)
    return 0;
  thread->debt -= weight - weight % MICROSECOND;
  thread->cpu_at_sample = thread->cpu;
  thread->sampled = true;
  return (uint64_t)(weight / MICROSECOND);
}

void accounts_settle(accounts *self) {
  for (uint32_t number = 0; number < self->end; number++) {
    take_back_owed(self, number);
    pay_debt(self, number);
  }
  if (has_unclaimed_time(self) && self->unclaimed > CLOCKS_DISAGREE_BY)
    channel_count_lost(self->sampler->to, 0, (uint64_t)(self->unclaimed / MICROSECOND));
  self->unclaimed = 0;
}
