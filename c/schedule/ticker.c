#include "schedule/ticker.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "os/clock.h"
#include "schedule/signaller.h"
#include "schedule/tick.h"
#include "util/hash.h"
#include "util/pages.h"

struct ticker {
  sampler sampler;
  poller poller;
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  int64_t period;
  int64_t next_tick; /* while paused, the time that was left until it */
  uint64_t random;
  int postponements; /* of the next tick */
  bool sampling, stopping;
  bool clash_reported;
};

static int64_t random_below(ticker *self, int64_t limit) {
  self->random = hash_word(self->random, (uint64_t)limit) + 1;
  return (int64_t)(self->random % (uint64_t)limit);
}

static void watch_for_clash(ticker *self) {
  static const char clash[] = "another SIGPROF handler, such as that of profile/1, took over: "
                              "ticks are lost while it is in place";
  self->poller.may_signal = signaller_claim();
  if (self->poller.may_signal || self->clash_reported)
    return;
  self->clash_reported = true;
  const log_event note = {.kind = LOG_NOTE, .note = {.time = channel_time(self->sampler.to)}};
  channel_send_event(self->sampler.to, &note, (log_text){clash, sizeof clash - 1});
}

static void tick(ticker *self) {
  /* Beyond this, missed ticks are given up: weights carry their time. */
  const int64_t max_delay = 8 * self->period;
  channel *const to = self->sampler.to;
  watch_for_clash(self);
  tick_sample(&self->poller, self->period);
  if (ring_used(&to->queue) > to->queue.capacity)
    sem_post(&to->wakeup); /* an eighth full: the capacity counts words */
  /* Jitter that spans one whole period makes each tick's place in a loop of that period
   * independent of the last. */
  self->next_tick += self->period / 2 + random_below(self, self->period);
  const int64_t now = clock_now();
  if (now - self->next_tick > max_delay)
    self->next_tick = now + self->period / 2;
}

/* Puts a late tick off by a random time. A ticker that had to queue for a core gets it at the
 * kernel's tick, which is no random time. At high rates such a tick is one of many, and putting it
 * off would only lose more. */
static void tick_or_postpone(ticker *self) {
  enum { MAX_POSTPONEMENTS = 3 };
  const int64_t now = clock_now();
  if (self->period > MILLISECOND && now - self->next_tick > 500 * MICROSECOND &&
      self->postponements < MAX_POSTPONEMENTS) {
    const int64_t longest = clock_kernel_tick();
    self->postponements++;
    self->next_tick = now + random_below(self, self->period < longest ? self->period : longest);
  } else {
    self->postponements = 0;
    tick(self);
  }
}

static void *tick_until_stopped(void *argument) {
  ticker *const self = argument;
  task_be_punctual();
  pthread_mutex_lock(&self->lock);
  self->poller.threads.ticker = gettid();
  while (!self->stopping) {
    const struct timespec deadline = clock_timespec(self->next_tick);
    if (!self->sampling || self->sampler.to->broken)
      pthread_cond_wait(&self->changed, &self->lock);
    else if (pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC, &deadline) &&
             self->sampling && clock_now() >= self->next_tick)
      tick_or_postpone(self);
  }
  pthread_mutex_unlock(&self->lock);
  return NULL;
}

static void free_ticker(ticker *self) {
  accounts *const threads = &self->poller.threads;
  for (uint32_t number = 0; number < threads->end; number++)
    signaller_release(&self->sampler, number);
  if (threads->tasks)
    closedir(threads->tasks);
  map_clear(&threads->selected);
  map_clear(&threads->numbers);
  pages_free(self, sizeof *self);
}

ticker *ticker_start(const vm_target *target, channel *to, log_clock clock, const pid_t *tids,
                     size_t tid_count) {
  ticker *const self = pages_allocate(sizeof *self);
  if (!self)
    return NULL;
  pthread_mutex_init(&self->lock, NULL);
  pthread_cond_init(&self->changed, NULL);
  self->random = (uint64_t)clock_now();
  self->sampler.to = to;
  self->sampler.target = target;
  self->sampler.user_time_only = clock == LOG_CLOCK_USER;
  accounts *const threads = &self->poller.threads;
  threads->sampler = &self->sampler;
  threads->clock = clock;
  threads->tasks = opendir(TASKS_DIRECTORY);
  int error = threads->tasks ? 0 : errno;
  for (size_t i = 0; i < tid_count && !error; i++)
    error = map_put(&threads->selected, (uint64_t)tids[i], 1) ? 0 : ENOMEM;
  if (!error)
    error = task_start(&self->thread, "tickprof ticker", tick_until_stopped, self);
  if (error) {
    free_ticker(self);
    errno = error;
    return NULL;
  }
  sampler_publish(&self->sampler);
  return self;
}

bool ticker_resume(ticker *self, uint32_t period, uint32_t flags) {
  if (!signaller_claim())
    return false;
  channel *const to = self->sampler.to;
  pthread_mutex_lock(&self->lock);
  if (!self->sampling)
    accounts_begin(&self->poller.threads);
  /* The time to the next tick outlasts a pause, so that many short spells get their share. */
  if (period * MICROSECOND != self->period) {
    self->period = period * MICROSECOND;
    self->next_tick = clock_now() + random_below(self, self->period);
  } else if (!self->sampling) {
    self->next_tick += clock_now();
  }
  self->sampling = true;
  const log_event event = {.kind = LOG_RESUME, .resume = {channel_time(to), period, flags}};
  channel_send_event(to, &event, (log_text){0});
  pthread_mutex_unlock(&self->lock);
  pthread_cond_signal(&self->changed);
  return true;
}

void ticker_pause(ticker *self) {
  channel *const to = self->sampler.to;
  pthread_mutex_lock(&self->lock);
  if (self->sampling) {
    self->sampling = false;
    self->next_tick -= clock_now();
    tick_settle(&self->poller, self->period);
    const log_event event = {.kind = LOG_PAUSE, .time = channel_time(to)};
    channel_send_event(to, &event, (log_text){0});
  }
  pthread_mutex_unlock(&self->lock);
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
  /* Its memory stays: another thread may have been changing it at the fork. */
  close(dirfd(self->poller.threads.tasks));
}
