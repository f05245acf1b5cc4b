#include "schedule/ticker.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "capture/weight.h"
#include "os/alt_stack.h"
#include "os/side_stack.h"
#include "os/threads.h"
#include "schedule/scheduler.h"
#include "schedule/signaller.h"
#include "util/pages.h"

struct ticker {
  sampler sampler;
  scheduler scheduler;
  pthread_t thread;
  own_file tasks; /* that thread's */
  pthread_mutex_t lock;
  pthread_cond_t changed;
  int64_t next_waking; /* while paused, the time that was left until it */
  bool stopping;
};

static void use_own_tasks(ticker *self) {
  struct stat status;
  if (!self->tasks.is_unshared && !own_file_check(&self->tasks, &status) &&
      own_file_adopt(&self->tasks, tasks_open(getpid())) != 0)
    self->tasks = NO_OWN_FILE;
  self->scheduler.outside.threads.tasks = self->tasks.number;
}

/* Other threads cannot use the ticker's descriptor, and open one for the moment. */
static void run_in_caller(ticker *self, void (*action)(scheduler *)) {
  const int tasks = tasks_open(getpid());
  self->scheduler.outside.threads.tasks = tasks;
  action(&self->scheduler);
  if (tasks >= 0)
    close(tasks);
}

static void wake(ticker *self) {
  use_own_tasks(self);
  self->scheduler.clocks.may_open = self->tasks.is_unshared;
  scheduler_wake(&self->scheduler);
  self->scheduler.clocks.may_open = false;
  /* Ticks that were missed are given up, since they would all find the same stack. For that
   * reason too, the next is at least a quarter of a period away. */
  const int64_t sleep = scheduler_sleep(&self->scheduler);
  self->next_waking = at_least(self->next_waking + sleep, clock_now() + self->sampler.period / 4);
}

static void *tick_until_stopped(void *argument) {
  ticker *const self = argument;
  task_be_punctual();
  pthread_mutex_lock(&self->lock);
  while (!self->stopping) {
    const struct timespec deadline = clock_timespec(self->next_waking);
    if (self->sampler.sampling && self->sampler.to->broken)
      run_in_caller(self, scheduler_stop);
    if (!self->sampler.sampling)
      task_clocks_tidy(&self->scheduler.clocks, &self->scheduler.outside.threads);
    if (!self->sampler.sampling)
      pthread_cond_wait(&self->changed, &self->lock);
    else if (pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC, &deadline) &&
             self->sampler.sampling && clock_now() >= self->next_waking)
      wake(self);
  }
  task_clocks_tidy(&self->scheduler.clocks, &self->scheduler.outside.threads);
  pthread_mutex_unlock(&self->lock);
  return NULL;
}

static void free_ticker(ticker *self) {
  own_file_close(&self->tasks);
  accounts_free(&self->scheduler.outside.threads);
  pages_free(self, sizeof *self);
}

ticker *ticker_start(const run_options *options, channel *to) {
  ticker *const self = pages_allocate(sizeof *self);
  if (!self)
    return NULL;
  pthread_mutex_init(&self->lock, NULL);
  pthread_cond_init(&self->changed, NULL);
  self->scheduler.random = (uint64_t)clock_now();
  self->tasks = NO_OWN_FILE;
  int error = own_file_adopt(&self->tasks, tasks_open(getpid()));
  if (!error && !accounts_open(&self->scheduler.outside.threads, &self->sampler, to, options))
    error = ENOMEM;
  if (!error)
    error =
        task_start_with(&self->tasks, &self->thread, "tickprof ticker", tick_until_stopped, self);
  if (error) {
    free_ticker(self);
    errno = error;
    return NULL;
  }
  walker *const first = self->sampler.walkers;
  pages_populate(&first->cache.sets, sizeof first->cache.sets);
  sampler_publish(&self->sampler);
  return self;
}

/* Other threads get theirs with their first tick. */
static void enlarge_own_alt_stack(const vm_target *target) {
  stack_t own;
  alt_stack_review(target->addresses.modules_holder);
  if (sigaltstack(NULL, &own) == 0 && alt_stack_enlarge(&own, alt_stack_reserve(gettid())))
    sigaltstack(&own, NULL);
}

bool ticker_resume(ticker *self, uint32_t period, uint32_t flags) {
  if (!signaller_claim())
    return false;
  pthread_mutex_lock(&self->lock);
  sampler *const shared = &self->sampler;
  const bool is_new_period = period * MICROSECOND != shared->period;
  accounts *const threads = &self->scheduler.outside.threads;
  if (!threads->goal)
    threads->goal = gettid();
  if (shared->sampling && (is_new_period || ((flags ^ threads->flags) & LOG_FLAG_LOADING)))
    run_in_caller(self, scheduler_stop);
  accounts_set_period(threads, period, flags);
  if (!shared->sampling) {
    enlarge_own_alt_stack(shared->target);
    run_in_caller(self, scheduler_start);
    /* The time to the next waking outlasts a pause, so that many short spells get their share. */
    const int64_t sleep = scheduler_sleep(&self->scheduler);
    self->next_waking = clock_now() + (is_new_period ? sleep : at_most(sleep, self->next_waking));
  }
  pthread_mutex_unlock(&self->lock);
  pthread_cond_signal(&self->changed);
  return true;
}

void ticker_pause(ticker *self) {
  channel *const to = self->sampler.to;
  pthread_mutex_lock(&self->lock);
  if (self->sampler.sampling) {
    self->next_waking -= clock_now();
    run_in_caller(self, scheduler_stop);
    const log_event event = {.kind = LOG_PAUSE, .time = channel_time(to)};
    channel_send_event(to, &event, (log_text){0});
  }
  const bool has_clocks = self->scheduler.clocks.open != 0;
  pthread_mutex_unlock(&self->lock);
  if (has_clocks)
    pthread_cond_signal(&self->changed);
}

void ticker_stop(ticker *self) {
  ticker_pause(self);
  pthread_mutex_lock(&self->lock);
  self->stopping = true;
  pthread_mutex_unlock(&self->lock);
  pthread_cond_signal(&self->changed);
  pthread_join(self->thread, NULL);
  signaller_stop();
  free_ticker(self);
}

void ticker_forget(ticker *self) {
  sampler_forget();
  side_stack_forget();
  alt_stack_forget();
  /* Its memory stays: another thread may have been changing it at the fork. */
  own_file_close(&self->tasks);
}
