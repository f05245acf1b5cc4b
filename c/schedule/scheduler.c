#include "schedule/scheduler.h"

#include <string.h>

#include "capture/weight.h"
#include "os/alt_stack.h"
#include "schedule/doubts.h"
#include "schedule/sampling.h"
#include "schedule/signaller.h"
#include "schedule/waits.h"
#include "vm/lasting.h"

/* A new thread is updated whenever the ticker wakes, since it may not live to a review. */
#define YOUTH (50 * MILLISECOND)

/* The CPU time over which a thread's waits are counted: room for four short stretches. */
#define STRETCH_WINDOW (8 * MILLISECOND)

/* Less queueing for a core is not worth an event, and is added to the next. */
#define LEAST_QUEUED (10 * MILLISECOND)

enum {
  CROWDED_PART = 8, /* of its time, spent in the queue for a core */
  QUEUED_PART = 64, /* a thread that is off its core for less of its time has not queued for one */
};

static sampler *sampler_of(const scheduler *self) {
  return self->outside.threads.sampler;
}

static thread_account *account_of(scheduler *self, uint32_t number) {
  return &self->outside.threads.threads[number];
}

static void note_once(scheduler *self, bool *told, const char *text) {
  channel *const to = sampler_of(self)->to;
  const log_event note = {.kind = LOG_NOTE, .note = {.time = channel_time(to)}};
  *told = *told || channel_send_event(to, &note, (log_text){text, strlen(text)});
}

static void watch_signals(scheduler *self) {
  const bool is_ours = signaller_claim();
  self->outside.may_signal = is_ours && !alt_stack_is_in_crash();
  if (!is_ours)
    note_once(self, &self->clash_reported,
              "another SIGPROF handler, such as that of profile/1, took over: "
              "ticks are lost while it is in place");
  if (sampler_of(self)->lacks_timer)
    note_once(self, &self->lack_reported,
              "ticks are lost, since a thread could not be given a timer: "
              "raise the limit on pending signals (ulimit -i)");
}

static void use_method(scheduler *self, uint32_t number, method wanted) {
  thread_account *const thread = account_of(self, number);
  sampler *const to = sampler_of(self);
  if (wanted == thread->method)
    return;
  signaller_stop_timer(to, number);
  if (wanted != BY_TASK_CLOCK)
    task_clocks_withdraw(&self->clocks, to, number);
  else
    to->threads[number].backlog = accounts_backlog(&self->outside.threads, number);
  thread->method = wanted;
  if (wanted != BY_TIMER)
    return;
  thread->timed = accounts_mark(thread, to->threads[number].timer_ticks);
  if (to->threads[number].history->audit.ticks)
    audit_restart(&to->threads[number].history->audit);
  const int64_t first = 1 + to->timer_period / 2 + policy_jitter(&self->random, to->timer_period);
  if (!signaller_start_timer(to, number, first)) {
    thread->method = BY_TICKER;
    thread->timer_fails_until = thread->updated + TIMER_IS_TRIED_AGAIN;
  }
}

/* Only a rate above the kernel's needs to know. The first window ends as soon as it has too many
 * waits, since until then the ticker samples a thread that it may see wrongly. */
static void count_waits(scheduler *self, thread_account *thread) {
  const int64_t cpu = thread->cpu - thread->stretched.cpu;
  const bool has_begun = thread->stretched.time != 0;
  if (has_begun && cpu < STRETCH_WINDOW && (thread->waits_judged || thread->moved == 0))
    return;
  const uint64_t waits = task_status_of(self->outside.threads.tasks, thread->tid).waits;
  if (has_begun) {
    const bool often =
        policy_waits_often(at_least(cpu, STRETCH_WINDOW), waits - thread->stretched.count);
    if (cpu < STRETCH_WINDOW && !often)
      return;
    thread->habits.waits_often = often;
    thread->habits.idle = false;
    thread->waits_judged = true;
  }
  thread->stretched = accounts_mark(thread, waits);
}

/* Goes by the last update. */
static void choose_method(scheduler *self, uint32_t number) {
  thread_account *const thread = account_of(self, number);
  const sampler *const to = sampler_of(self);
  thread_habits *const habits = &thread->habits;
  if (!thread->name_final && !thread->parked)
    outside_identify(&self->outside, number);
  habits->runs_prolog = thread->named;
  habits->counts_waiting = accounts_on_wall(&self->outside.threads, thread);
  habits->timer_fails = thread->updated < thread->timer_fails_until;
  habits->timer_is_slow = to->period < to->timer_period;
  if (habits->runs_prolog && habits->timer_is_slow && !habits->counts_waiting)
    count_waits(self, thread);
  habits->is_in_step &= habits->timer_fails;
  method wanted = policy_method(habits);
  if (wanted == BY_TASK_CLOCK &&
      !(self->outside.may_signal &&
        task_clocks_use(&self->clocks, &self->outside.threads, number, FROM_TASK_CLOCK, 1))) {
    thread_habits unaided = *habits;
    unaided.is_in_step = false;
    wanted = policy_method(&unaided);
  }
  use_method(self, number, wanted == BY_TIMER && !self->outside.may_signal ? BY_NOBODY : wanted);
}

/* While no signal may be sent, no sample will pay anything off. */
static int64_t unpaid_limit(const scheduler *self) {
  return self->outside.may_signal ? accounts_unpaid_limit(&self->outside.threads) : 0;
}

/* The kernel charges a thread for the time that its core takes to wake, where no tick finds it.
 * Spreading that over its samples would blame the code between its waits. What a thread misses by
 * queueing for a core, it misses anywhere. */
static void weigh_misses(scheduler *self, uint32_t number, int64_t cpu, bool has_slept) {
  thread_account *const thread = account_of(self, number);
  sampled_thread *const shared = &sampler_of(self)->threads[number];
  const int64_t period = sampler_of(self)->timer_period;
  const uint32_t ticks = shared->timer_ticks - thread->ticks_at_review;
  thread->ticks_at_review += ticks;
  thread->shortfall = has_slept && thread->method == BY_TIMER && !thread->habits.counts_waiting
                          ? policy_shortfall(thread->shortfall, cpu, ticks, period)
                          : thread->shortfall / 2;
  shared->is_missed = policy_is_missed(thread->shortfall, period);
}

/* Returns the CPU time that the thread has used since its last review. */
static int64_t review_thread(scheduler *self, uint32_t number) {
  thread_account *const thread = account_of(self, number);
  const thread_mark last = thread->reviewed;
  const int64_t cpu = thread->cpu - last.cpu;
  thread->habits.idle = policy_is_idle(thread->updated - last.time, cpu);
  thread->habits.mostly_computes =
      self->outside.may_signal && 2 * cpu > thread->updated - last.time;
  const bool runs_prolog =
      (thread->habits.idle && thread->named) || outside_identify(&self->outside, number);
  bool has_slept = false;
  if (accounts_review(&self->outside.threads, number, runs_prolog, unpaid_limit(self))) {
    const int64_t span = thread->updated - last.time;
    thread->reviewed.count = last.count && QUEUED_PART * (span - cpu) < span
                                 ? last.count
                                 : accounts_time_queued(&self->outside.threads, thread);
    const int64_t queued = last.count ? (int64_t)(thread->reviewed.count - last.count) : 0;
    self->queued += queued;
    thread->habits.is_crowded |= CROWDED_PART * queued > span;
    has_slept = span - cpu > 2 * queued && QUEUED_PART * (span - cpu) > span;
  }
  weigh_misses(self, number, cpu, has_slept);
  if (runs_prolog)
    waits_review(&self->outside, number);
  doubts_review(&self->outside.threads, number);
  return runs_prolog ? cpu : 0;
}

static void send_queued(scheduler *self) {
  channel *const to = sampler_of(self)->to;
  const log_event event = {.kind = LOG_QUEUED,
                           .queued = {channel_time(to), (uint64_t)(self->queued / MICROSECOND)}};
  if (self->queued >= LEAST_QUEUED && channel_send_event(to, &event, (log_text){0}))
    self->queued = 0;
  self->queued_since = self->woke;
}

static bool needs_each_period(const thread_account *thread) {
  return thread->method == BY_TICKER || thread->is_doubted ||
         (thread->method == BY_TIMER && thread->habits.counts_waiting);
}

/* A timer's tick shows that the thread is at work. At a rate above the kernel's, the ticker may
 * then have to take over. */
static bool is_due(scheduler *self, uint32_t number) {
  const thread_account *const thread = account_of(self, number);
  const sampled_thread *const shared = &sampler_of(self)->threads[number];
  return thread->tid != 0 && (needs_each_period(thread) || self->woke - thread->found < YOUTH ||
                              (shared->timer_ticks != thread->ticks_at_update &&
                               (thread->habits.timer_is_slow || doubts_are_young(shared))));
}

/* Returns what review_thread() does, or 0. */
static int64_t tick_thread(scheduler *self, uint32_t number, int64_t span, bool reviewing) {
  thread_account *const thread = account_of(self, number);
  const bool is_new = thread->cpu == 0;
  if (!accounts_update(&self->outside.threads, number))
    return 0;
  thread->ticks_at_update = sampler_of(self)->threads[number].timer_ticks;
  if (!thread->named && outside_identify(&self->outside, number))
    outside_sample(&self->outside, number, FROM_DISCOVERY, span, true);
  else if (thread->method == BY_TICKER)
    outside_sample(&self->outside, number, FROM_TICKER, span, thread->habits.timer_fails);
  else if (thread->method == BY_TIMER &&
           (!thread->habits.counts_waiting ||
            outside_sample(&self->outside, number, FROM_TICKER, span, false)))
    doubts_audit(&self->outside, &self->clocks, number, span, reviewing ? self->reviews + 1 : 0);
  const int64_t cpu = reviewing && !is_new ? review_thread(self, number) : 0;
  choose_method(self, number);
  self->by_ticker += needs_each_period(thread);
  self->is_auditing |= thread->method == BY_TIMER && thread->habits.mostly_computes &&
                       !sampler_of(self)->user_time_only &&
                       doubts_are_young(&sampler_of(self)->threads[number]);
  return cpu;
}

void scheduler_wake(scheduler *self) {
  accounts *const threads = &self->outside.threads;
  const int64_t before = self->woke;
  self->woke = clock_now();
  const int64_t span = self->woke - before;
  const int64_t unreviewed = self->woke - self->reviewed;
  const bool could_signal = self->outside.may_signal;
  watch_signals(self);
  vm_lasting_update(sampler_of(self)->target);
  const bool reviewing = unreviewed >= policy_review_interval((uint32_t)threads->numbers.count) ||
                         could_signal != self->outside.may_signal;
  int64_t cpu = 0;
  self->by_ticker = 0;
  self->is_auditing = false;
  for (uint32_t number = 0; number < threads->end; number++)
    if (reviewing || is_due(self, number))
      cpu += tick_thread(self, number, span, reviewing);
  task_clocks_tidy(&self->clocks, threads);
  /* The ended threads are gone by now, so a wrong count of threads means a birth. */
  if (accounts_discover(threads, before)) {
    self->changed = self->active = self->woke;
    for (uint32_t number = 0; number < threads->end; number++)
      if (threads->threads[number].found >= self->woke)
        tick_thread(self, number, span, false);
  }
  if (!reviewing)
    return;
  self->reviewed = self->woke;
  self->reviews++;
  /* The process's clock lags by up to a tick for each thread that is running. Only unexplained time
   * beyond that shows an unseen thread. */
  const int64_t lag = MILLISECOND + cpu / 8;
  if (accounts_balance(threads, unpaid_limit(self)) > lag)
    self->changed = self->active = threads->last_end = self->woke;
  if (!policy_is_light(unreviewed, cpu))
    self->active = self->woke;
  if (self->woke - self->queued_since < SECOND)
    return;
  send_queued(self);
  accounts_send_foreign(threads);
}

int64_t scheduler_sleep(scheduler *self) {
  const int64_t period =
      self->by_ticker ? sampler_of(self)->period : sampler_of(self)->timer_period;
  const int64_t ended = self->outside.threads.last_end;
  const int64_t mean = policy_sleep(
      period, self->by_ticker > 0,
      (process_history){self->is_auditing ? 0 : self->woke - self->changed,
                        self->woke - self->active, ended ? self->woke - ended : INT64_MAX});
  return mean + policy_jitter(&self->random, at_most(mean, period));
}

void scheduler_start(scheduler *self) {
  accounts *const threads = &self->outside.threads;
  self->outside.may_signal = true;
  vm_lasting_update(threads->sampler->target);
  accounts_begin(threads);
  self->woke = self->reviewed = self->changed = self->active = clock_now();
  self->by_ticker = 0;
  threads->sampler->sampling = true;
  for (uint32_t number = 0; number < threads->end; number++) {
    if (threads->threads[number].tid == 0)
      continue;
    threads->threads[number].found = self->woke - YOUTH;
    threads->threads[number].habits.idle = false;
    choose_method(self, number);
    self->by_ticker += needs_each_period(&threads->threads[number]);
  }
}

void scheduler_stop(scheduler *self) {
  accounts *const threads = &self->outside.threads;
  threads->sampler->sampling = false;
  accounts_discover(threads, self->woke);
  for (uint32_t number = 0; number < threads->end; number++) {
    use_method(self, number, BY_NOBODY);
    signaller_drop_timers(threads->sampler, number);
    if (!accounts_update(threads, number))
      continue;
    if (!threads->threads[number].named || threads->threads[number].moved)
      outside_identify(&self->outside, number);
    if (threads->threads[number].named)
      accounts_tidy(threads, number, threads->sampler->threads[number].pooled, unpaid_limit(self));
  }
  accounts_balance(threads, unpaid_limit(self));
  accounts_settle(threads);
  waits_settle(&self->outside);
  send_queued(self);
}
