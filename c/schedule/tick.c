#include "schedule/tick.h"

#include "os/clock.h"

/* Fewer idle threads than this are looked at sooner than shown to be idle. */
enum { FEWEST_TO_PASS = 8 };

/* More than it takes to read the process's clock, and less than it takes to leave a wait. */
#define SHORTEST_RUN (10 * MICROSECOND)

/* Bounds how long a run too short for the process's clock can go unnoticed. */
enum { MOST_PASSES = 25 };

static bool is_idle(const accounts *threads, const thread_account *thread, int64_t now) {
  return accounts_on_wall(threads, thread) ? thread->parked : now - thread->worked > SECOND;
}

/* True if the process's clock shows that no idle thread has run, so that none need be polled.
 *
 * Polling idle threads delays the program only if the ticker has taken the last core. But then
 * none of them is on a core, so any that has run shows on the process's clock. In wall time, the
 * shortest run may have led to another wait. CPU time can stay owed until it is worth a sample. */
static bool all_stayed_idle(poller *self, uint32_t count, int64_t period) {
  accounts *const threads = &self->threads;
  const int64_t slack = threads->clock == LOG_CLOCK_WALL ? SHORTEST_RUN : period / 4;
  return count >= FEWEST_TO_PASS && self->on_cores + 1 >= CPU_COUNT(&threads->cores) &&
         accounts_explains_process(threads, slack) && self->passes < MOST_PASSES;
}

static void pass_idle(poller *self, const uint32_t *idle, uint32_t count) {
  const int64_t now = clock_now();
  self->passes++;
  for (uint32_t i = 0; i < count; i++)
    if (self->threads.threads[idle[i]].parked)
      poll_parked(self, idle[i], now);
}

static void poll_idle(poller *self, const uint32_t *idle, uint32_t count, int64_t period) {
  self->passes = 0;
  for (uint32_t i = 0; i < count; i++) {
    poll_thread(self, idle[i], period, USUAL_LOOK);
    /* Poll all idle threads at the next tick too. This one's time is now explained twice, which
     * could hide a thread that woke. */
    if (self->threads.threads[idle[i]].moved != 0)
      self->passes = MOST_PASSES;
  }
}

/* Finds and polls new threads. Call it after the ended ones are removed, so that a wrong count of
 * threads means a birth. */
static void poll_newborn(poller *self, int64_t period) {
  accounts *const threads = &self->threads;
  const uint32_t known = threads->end;
  bool was_free[MAX_THREADS];
  for (uint32_t number = 0; number < known; number++)
    was_free[number] = threads->threads[number].tid == 0;
  accounts_discover(threads, period);
  for (uint32_t number = 0; number < threads->end; number++)
    if (number >= known || was_free[number])
      poll_thread(self, number, period, FIRST_LOOK);
  poll_woken(self);
}

void tick_sample(poller *self, int64_t period) {
  accounts *const threads = &self->threads;
  uint32_t idle[MAX_THREADS];
  uint32_t idle_count = 0;
  const int64_t now = clock_now();
  self->on_cores = 0;
  for (uint32_t number = 0; number < threads->end; number++) {
    const thread_account *const thread = &threads->threads[number];
    if (thread->tid == 0 || thread->tid == threads->ticker)
      continue;
    if (is_idle(threads, thread, now))
      idle[idle_count++] = number;
    else
      poll_thread(self, number, period, USUAL_LOOK);
  }
  accounts_update_ticker(threads);
  const bool passing = all_stayed_idle(self, idle_count, period);
  if (passing)
    pass_idle(self, idle, idle_count);
  else
    poll_idle(self, idle, idle_count, period);
  poll_woken(self);
  if (!passing)
    poll_newborn(self, period);
  poll_displaced(self, period);
  if (!passing)
    accounts_balance(threads, period);
}

void tick_settle(poller *self, int64_t period) {
  accounts_discover(&self->threads, period);
  for (uint32_t number = 0; number < self->threads.end; number++)
    poll_without_sample(self, number);
  accounts_balance(&self->threads, period);
  accounts_settle(&self->threads);
}
