#include "schedule/accounts.h"

#include "capture/weight.h"
#include "os/threads.h"
#include "schedule/signaller.h"
#include "util/pages.h"

/* The process's clock is read a little after those of its threads. */
#define CLOCKS_DISAGREE_BY (2 * MILLISECOND)

/* Less is added to the next event. */
#define LEAST_FOREIGN (10 * MILLISECOND)

static clock_kind counted_kind(const accounts *self) {
  return self->clock == LOG_CLOCK_USER ? CLOCK_KIND_USER : CLOCK_KIND_CPU;
}

int64_t accounts_read_clock(const accounts *self, const thread_account *thread, clock_kind kind) {
  return self->sampler->is_remote ? task_clock_read(self->tasks, thread->tid, kind)
                                  : clock_read(clock_of_thread(thread->tid, kind));
}

uint64_t accounts_time_queued(const accounts *self, thread_account *thread) {
  if (!thread->queued)
    thread->queued = (uint64_t)task_time_queued(self->tasks, thread->tid) + 1;
  return thread->queued;
}

static int64_t read_process_clock(const accounts *self) {
  return clock_read(clock_of_process(self->sampler->target->process, counted_kind(self)));
}

static bool counts_whole_process(const accounts *self) {
  return self->clock != LOG_CLOCK_WALL && self->selected.count == 0;
}

static int64_t unpaid_time(const accounts *self, uint32_t number) {
  const thread_account *const thread = &self->threads[number];
  return (accounts_on_wall(self, thread) ? thread->updated : thread->counted) -
         self->sampler->threads[number].paid_until;
}

int64_t accounts_backlog(const accounts *self, uint32_t number) {
  const int64_t pool = self->sampler->threads[number].pooled ? self->sampler->pool : 0;
  return at_least(0, unpaid_time(self, number) + pool);
}

/* Returns `amount`, which the thread no longer owes. */
static int64_t take(accounts *self, uint32_t number, int64_t amount) {
  self->sampler->threads[number].paid_until += amount;
  return amount;
}

static void add_thread(accounts *self, pid_t tid, int64_t born) {
  uint32_t number = 0;
  while (number < self->end && self->threads[number].tid != 0)
    number++;
  if (number == MAX_THREADS)
    return;
  sampled_thread *const shared = &self->sampler->threads[number];
  if (!shared->history)
    shared->history = pages_allocate(sizeof *shared->history);
  if (!shared->history || !map_put(&self->numbers, (uint64_t)tid, number + 1))
    return;
  self->end += number == self->end;
  self->threads[number] = (thread_account){.tid = tid,
                                           .found = clock_now(),
                                           .updated = born,
                                           .reviewed.time = born,
                                           .waits.looked.time = born};
  const bool on_wall = self->clock == LOG_CLOCK_WALL;
  shared->pthread = 0;
  shared->engine_slot = 0;
  shared->tid = tid;
  shared->clock = on_wall ? CLOCK_MONOTONIC : clock_of_thread(tid, counted_kind(self));
  shared->paid_until = on_wall ? born : 0;
  shared->pooled = !on_wall;
  shared->is_missed = false;
}

typedef struct {
  accounts *self;
  int64_t born;
} listing;

static bool add_if_new(void *closure, pid_t tid) {
  const listing *const list = closure;
  accounts *const self = list->self;
  if (!map_get(&self->numbers, (uint64_t)tid) &&
      (self->selected.count == 0 || map_get(&self->selected, (uint64_t)tid)))
    add_thread(self, tid, list->born);
  return true;
}

static bool add_new_threads(accounts *self, int64_t born) {
  return tasks_visit(self->tasks, add_if_new, &(listing){self, born});
}

bool accounts_open(accounts *self, sampler *shared, channel *to, const run_options *options) {
  self->sampler = shared;
  self->clock = options->header.clock;
  shared->to = to;
  shared->target = options->target;
  shared->user_time_only = self->clock == LOG_CLOCK_USER;
  for (size_t i = 0; i < options->tid_count; i++)
    if (!map_put(&self->selected, (uint64_t)options->tids[i], 1))
      return false;
  return true;
}

void accounts_set_period(accounts *self, uint32_t period, uint32_t flags) {
  sampler *const shared = self->sampler;
  for (uint32_t number = 0; flags != self->flags && number < self->end; number++)
    shared->threads[number].marks.tid = 0; /* the snapshots of loading are set aside with it */
  self->flags = flags;
  shared->period = period * MICROSECOND;
  shared->timer_period = at_least(clock_kernel_tick(), shared->period);
  const log_event event = {.kind = LOG_RESUME, .resume = {channel_time(shared->to), period, flags}};
  channel_send_event(shared->to, &event, (log_text){0});
}

void accounts_begin(accounts *self) {
  const int64_t pool = self->sampler->pool;
  self->is_listed = add_new_threads(self, clock_now());
  for (uint32_t number = 0; number < self->end; number++) {
    thread_account *const thread = &self->threads[number];
    /* Time that was charged in advance stays so, or each pause would add some. */
    const int64_t advance = at_most(0, unpaid_time(self, number));
    if (accounts_update(self, number)) {
      take(self, number, unpaid_time(self, number) - advance);
      self->sampler->threads[number].pooled = false;
      thread->ticks_at_review = self->sampler->threads[number].timer_ticks;
      thread->parked = false;
      thread->reviewed = accounts_mark(thread, 0);
      thread->waits = (wait_account){.looked = thread->reviewed};
      thread->forgiven = thread->cpu;
    }
  }
  self->sampler->pool = pool;
  self->process_counted = read_process_clock(self);
  self->explained = self->ended = 0;
}

/* A thread is first seen with a chance in proportion to its life. So on the wall clock, it counts
 * as born at the last listing. */
bool accounts_discover(accounts *self, int64_t since) {
  const size_t before = self->numbers.count;
  if (!self->is_listed && self->tasks >= 0)
    accounts_begin(self); /* or threads that were there at the start would owe all their time */
  else if (self->selected.count == 0 && tasks_count(self->tasks) != before)
    add_new_threads(self, since);
  return self->numbers.count > before;
}

/* Its samples since the last update make its unpaid time negative. The process's clock makes up for
 * that, where it is used. */
static void remove_thread(accounts *self, uint32_t number) {
  thread_account *const thread = &self->threads[number];
  const int64_t unpaid = unpaid_time(self, number);
  if (!thread->named && thread->forgiven)
    self->foreign_ended += clock_now() - thread->updated;
  if (counts_whole_process(self))
    self->ended += unpaid;
  else if (thread->named)
    self->ended += at_least(0, unpaid);
  self->last_end = clock_now();
  map_remove(&self->numbers, (uint64_t)thread->tid);
  signaller_forget_thread(self->sampler, number);
  *thread = (thread_account){0};
}

/* The user time that the thread has gained. The user clock counts the kernel's ticks, and a thread
 * on a crowded core can miss half of those. So they only say which share of the exact CPU time was
 * the user's. */
static int64_t gain_user_time(const accounts *self, thread_account *thread, int64_t cpu,
                              int64_t user_ticks) {
  const int64_t ticked = accounts_read_clock(self, thread, CLOCK_KIND_TICKS);
  if (ticked <= thread->ticked.time)
    return 0;
  const double share = (double)user_ticks / (double)(ticked - thread->ticked.time);
  const int64_t gain = (int64_t)(share * (double)(cpu - thread->ticked.cpu));
  thread->ticked = (thread_mark){ticked, cpu, 0};
  return gain;
}

bool accounts_update(accounts *self, uint32_t number) {
  thread_account *const thread = &self->threads[number];
  if (thread->tid == 0)
    return false;
  const int64_t cpu = accounts_read_clock(self, thread, CLOCK_KIND_CPU);
  const bool in_user_time = self->clock == LOG_CLOCK_USER;
  const int64_t counted = !in_user_time        ? cpu
                          : cpu == thread->cpu ? thread->counted
                                               : accounts_read_clock(self, thread, CLOCK_KIND_USER);
  /* A clock that went back is that of a new thread with the same id. */
  if (cpu < thread->cpu || counted < thread->counted) {
    remove_thread(self, number);
    return false;
  }
  const int64_t gained = counted - thread->counted;
  if (in_user_time && cpu != thread->cpu)
    take(self, number, gained - gain_user_time(self, thread, cpu, gained));
  const int64_t now = clock_now();
  self->explained += gained;
  thread->interval = now - thread->updated;
  thread->moved = cpu - thread->cpu;
  thread->updated = now;
  thread->queued = 0;
  thread->cpu = cpu;
  thread->counted = counted;
  self->sampler->threads[number].reading = accounts_on_wall(self, thread) ? now : counted;
  return true;
}

void accounts_forgive(accounts *self, uint32_t number) {
  thread_account *const thread = &self->threads[number];
  if (!thread->named && (self->sampler->is_remote || !task_is_own(thread->tid)))
    self->foreign += thread->cpu - thread->forgiven;
  thread->forgiven = thread->cpu;
  take(self, number, unpaid_time(self, number));
}

void accounts_note_collector(accounts *self, uint32_t number) {
  thread_account *const thread = &self->threads[number];
  sampled_thread *const shared = &self->sampler->threads[number];
  if (accounts_on_wall(self, thread)) {
    shared->clock = clock_of_thread(thread->tid, CLOCK_KIND_CPU);
    shared->paid_until = thread->cpu;
  }
  thread->collector = true;
  thread->parked = false;
}

static void count_lost(accounts *self, int64_t time) {
  if (time > 0)
    channel_count_lost(self->sampler->to, (uint64_t)(time / self->sampler->period),
                       (uint64_t)(time / MICROSECOND));
}

int64_t accounts_unpaid_limit(const accounts *self) {
  return SPREAD_OVER * self->sampler->timer_period;
}

void accounts_tidy(accounts *self, uint32_t number, bool light, int64_t limit) {
  const int64_t unpaid = unpaid_time(self, number);
  const bool pooled = light && self->clock != LOG_CLOCK_WALL;
  self->sampler->threads[number].pooled = pooled;
  if (pooled)
    self->sampler->pool += take(self, number, unpaid);
  else
    count_lost(self, take(self, number, at_least(0, unpaid - limit)));
}

bool accounts_review(accounts *self, uint32_t number, bool runs_prolog, int64_t limit) {
  thread_account *const thread = &self->threads[number];
  const bool light =
      policy_is_light(thread->updated - thread->reviewed.time, thread->cpu - thread->reviewed.cpu);
  thread->reviewed = accounts_mark(thread, 0);
  if (runs_prolog)
    accounts_tidy(self, number, light, limit);
  return runs_prolog && !light;
}

static void note_brief(accounts *self, int64_t lost) {
  self->brief += self->last_end && clock_now() - self->last_end < SECOND ? lost : 0;
}

int64_t accounts_balance(accounts *self, int64_t limit) {
  int64_t unseen = self->ended;
  if (counts_whole_process(self)) {
    const int64_t counted = at_least(self->process_counted, read_process_clock(self));
    unseen += counted - self->process_counted - self->explained;
    self->process_counted = counted;
  }
  const int64_t foreign = at_most(self->foreign_ended, at_least(0, unseen));
  self->foreign += foreign;
  unseen -= foreign;
  self->explained = self->ended = self->foreign_ended = 0;
  const int64_t excess = at_least(0, self->sampler->pool + unseen - limit);
  self->sampler->pool += unseen - excess;
  count_lost(self, excess);
  note_brief(self, excess);
  return unseen;
}

void accounts_send_foreign(accounts *self) {
  channel *const to = self->sampler->to;
  const log_elsewhere used = {channel_time(to), (uint64_t)(self->foreign / MICROSECOND), 0,
                              (uint64_t)(self->brief / MICROSECOND)};
  if (self->foreign + self->brief >= LEAST_FOREIGN &&
      channel_send_event(to, &(log_event){.kind = LOG_ELSEWHERE, .elsewhere = used}, (log_text){0}))
    self->foreign = self->brief = 0;
}

/* A thread's last stack takes what a sample could have weighed, or the whole of a wait. The rest is
 * the thread's, but unknown. */
static void settle_thread(accounts *self, uint32_t number) {
  const thread_account *const thread = &self->threads[number];
  const int64_t unpaid = at_least(0, unpaid_time(self, number));
  const int64_t near = thread->parked && thread->moved == 0
                           ? unpaid
                           : at_most(MOST_PERIODS * self->sampler->timer_period, unpaid);
  if (near >= MICROSECOND)
    channel_send_borrowed(self->sampler->to, number, LOG_STATE_RUNNING,
                          (uint64_t)(near / MICROSECOND), LOG_SAMPLE_NO_TICK);
  sample_header rest = {.sample = {.thread = number,
                                   .weight = (uint64_t)((unpaid - near) / MICROSECOND),
                                   .state = LOG_STATE_UNKNOWN,
                                   .flags = LOG_SAMPLE_NO_TICK}};
  if (rest.sample.weight)
    channel_send_sample(self->sampler->to, &rest);
  take(self, number, unpaid);
}

void accounts_settle(accounts *self) {
  note_brief(self, at_least(0, self->sampler->pool));
  accounts_send_foreign(self);
  for (uint32_t number = 0; number < self->end; number++)
    if (self->threads[number].named)
      settle_thread(self, number);
  if (self->sampler->pool > CLOCKS_DISAGREE_BY)
    channel_count_lost(self->sampler->to, 0,
                       (uint64_t)(atomic_exchange(&self->sampler->pool, 0) / MICROSECOND));
}

void accounts_free(accounts *self) {
  for (uint32_t number = 0; number < MAX_THREADS && self->sampler->threads[number].history;
       number++)
    pages_free(self->sampler->threads[number].history, sizeof(thread_history));
  map_clear(&self->selected);
  map_clear(&self->numbers);
}
