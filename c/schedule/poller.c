#include "schedule/poller.h"

#include <string.h>

#include "os/clock.h"
#include "schedule/signaller.h"
#include "util/hash.h"

/* By now a woken thread has left the system call in which it waited. */
#define LEAVES_A_WAIT (25 * MICROSECOND)

/* A thread that went without a core for less than this has not been waiting for a time-out. */
#define SHORTEST_WAIT (100 * MICROSECOND)

/* A thread that shares the ticker's core goes without it for up to this long at each tick. */
#define LONGEST_TICK (500 * MICROSECOND)

/* Long enough that a thread which gets its core back runs for most of it. */
#define STEP_ASIDE (100 * MICROSECOND)

/* A thread with less CPU time than this may still be on its way to Prolog. */
#define STARTS_PROLOG (2 * MILLISECOND)

static channel *channel_of(const poller *self) {
  return self->threads.sampler->to;
}

static vm_address engine_of(poller *self, uint32_t number) {
  sampled_thread *const shared = &self->threads.sampler->threads[number];
  if (!shared->engine_slot)
    shared->engine_slot = vm_engine_slot(self->threads.sampler->target, shared->tid);
  return vm_read_word(self->threads.sampler->target, shared->engine_slot);
}

static bool open_from_outside(poller *self, uint32_t number, vm_address engine) {
  const vm_address slot = self->threads.sampler->threads[number].engine_slot;
  return vm_engine_open(self->threads.sampler->target, &self->outside.engine, engine, slot, false);
}

/* Sends the thread's name if it is new. A thread that C starts, as the gc thread, has its engine
 * before it has its alias. */
static void name_thread(poller *self, uint32_t number, vm_address engine) {
  thread_account *const thread = &self->threads.threads[number];
  if (!open_from_outside(self, number, engine))
    return;
  char name[MAX_EVENT_TEXT];
  const log_text text = {name, vm_engine_thread_name(&self->outside.engine, name, sizeof name)};
  const uint64_t hash = hash_bytes(HASH_SEED, name, text.length);
  const log_event event = {.kind = LOG_THREAD, .thread = {.thread = number}};
  const bool is_new = !thread->named || hash != thread->name_hash;
  /* If the thread has just ended, the name may be that of a new one which took over its slot. */
  if (is_new && clock_read(clock_of_thread(thread->tid, CLOCK_KIND_CPU)) < 0)
    return;
  if (is_new && !channel_send_event(channel_of(self), &event, text))
    return;
  thread->named = true;
  thread->name_hash = hash;
  thread->name_final = self->outside.engine.leaf &&
                       (thread->cpu > STARTS_PROLOG || thread->looked - thread->found > SECOND);
  thread->collector = text.length == 2 && memcmp(name, "gc", 2) == 0;
  if (is_new && thread->collector && self->threads.clock == LOG_CLOCK_WALL)
    thread->debt = thread->cpu - thread->cpu_at_sample;
}

/* The thread's engine, or 0 if it runs no Prolog: then its time is not ours to count. */
static vm_address identify(poller *self, uint32_t number) {
  thread_account *const thread = &self->threads.threads[number];
  const vm_address engine = engine_of(self, number);
  if (engine && !thread->name_final)
    name_thread(self, number, engine);
  if (!engine && (thread->cpu > STARTS_PROLOG || self->threads.clock == LOG_CLOCK_WALL))
    thread->debt = 0;
  return thread->named ? engine : 0;
}

static bool has_moved(poller *self, thread_account *thread) {
  return accounts_read_cpu(&self->threads, thread) != thread->cpu;
}

static void repeat_stack(poller *self, uint32_t number, log_state state) {
  const uint64_t weight = accounts_charge(&self->threads, number);
  if (weight)
    channel_send_borrowed(channel_of(self), number, state, weight, 0);
}

static void signal_thread(poller *self, uint32_t number) {
  if (self->threads.sampler->threads[number].in_handler) {
    repeat_stack(self, number, LOG_STATE_PROFILER);
    return;
  }
  const uint64_t weight = accounts_charge(&self->threads, number);
  if (weight && self->may_signal)
    signaller_send(self->threads.sampler, number, weight);
  else if (weight)
    channel_count_lost(channel_of(self), 1, weight);
}

/* Samples a stopped thread with no signal. If it wakes meanwhile, what was read is dropped and its
 * debt stays. */
static void read_from_outside(poller *self, uint32_t number, bool waiting) {
  thread_account *const thread = &self->threads.threads[number];
  log_sample *const sample = &self->outside.message.header.sample;
  walk_stack(&self->outside, channel_of(self), &self->threads.sampler->threads[number].history,
             NULL);
  if (has_moved(self, thread))
    return;
  sample->thread = number;
  sample->weight = accounts_charge(&self->threads, number);
  if (waiting && sample->state == LOG_STATE_RUNNING)
    sample->state = LOG_STATE_WAITING;
  thread->parked = sample->weight &&
                   channel_send_sample(channel_of(self), &self->outside.message.header) &&
                   sample->state == LOG_STATE_WAITING;
}

/* Samples a thread that has no core: it waits, or it was preempted, perhaps by the ticker itself.
 * Asking the kernel which is costly, so one that only stirred in a wait is taken to wait again. */
static void poll_stopped(poller *self, uint32_t number, vm_address engine, bool only_stirred) {
  thread_account *const thread = &self->threads.threads[number];
  if (!open_from_outside(self, number, engine))
    return;
  if (only_stirred) {
    read_from_outside(self, number, true);
    return;
  }
  const task_status status = task_status_of(self->threads.tasks, thread->tid);
  /* A thread is runnable too when it has been woken and still is in its wait. */
  const bool preempted = status.runnable && status.preemptions != thread->preemptions;
  thread->preemptions = status.preemptions;
  if (preempted && vm_engine_runs_clause(self->threads.sampler->target, engine))
    signal_thread(self, number);
  else if (preempted || accounts_on_wall(&self->threads, thread))
    read_from_outside(self, number, !status.runnable);
}

/* Has a kernel timer sample a thread whose bursts are too short for a second look. The kernel's
 * tick sees those, but it is the last resort since it locks onto loops. */
static void leave_to_kernel(poller *self, uint32_t number, int64_t period) {
  if (self->threads.threads[number].debt < 8 * period || !self->may_signal)
    return;
  const uint64_t weight = accounts_charge(&self->threads, number);
  if (weight)
    signaller_send_when_running(self->threads.sampler, number, weight);
}

/* True if a thread that ran while the ticker stepped aside had lost its core to the ticker. One
 * that had queued for long has only gone on from where it lost its core, and a ticker that took
 * long came back at the kernel's tick. */
static bool was_displaced(const poller *self, const thread_account *thread, int64_t interval) {
  return interval <= 4 * STEP_ASIDE &&
         task_time_queued(self->threads.tasks, thread->tid) - thread->queued < LONGEST_TICK;
}

/* Updates the thread's account, then chooses by how it has run since the last look:
 * - it is on a core: signal it, at once if it was busy, else once it has left its wait;
 * - it has just lost its core inside a clause: signal it;
 * - it has stopped, and was busy, is new or counts wall time: ask the kernel why;
 * - it ran in a burst: look again after stepping aside, or leave it to a kernel timer. */
void poll_thread(poller *self, uint32_t number, int64_t period, look kind) {
  thread_account *const thread = &self->threads.threads[number];
  const int64_t looked_before = thread->looked;
  const bool was_parked = thread->parked;
  if (!accounts_update(&self->threads, number))
    return;
  if (thread->parked)
    repeat_stack(self, number, LOG_STATE_WAITING);
  if (thread->moved == 0 && kind == SECOND_LOOK)
    leave_to_kernel(self, number, period);
  if (thread->moved == 0 && (thread->parked || !accounts_on_wall(&self->threads, thread)))
    return;
  const vm_address engine = identify(self, number);
  if (!engine)
    return;
  const int64_t interval = thread->looked - looked_before;
  const int64_t stood = interval - thread->moved;
  const bool was_busy = stood < SHORTEST_WAIT && stood < thread->moved;
  if (kind == SECOND_LOOK && !was_displaced(self, thread, interval)) {
    leave_to_kernel(self, number, period);
    return;
  }
  if (has_moved(self, thread)) {
    self->on_cores++;
    thread->just_woken = !was_busy;
    if (was_busy)
      signal_thread(self, number);
  } else if (stood < LONGEST_TICK && stood < thread->moved &&
             vm_engine_runs_clause(self->threads.sampler->target, engine)) {
    signal_thread(self, number); /* waits happen in foreign predicates, or outside any query */
  } else if (was_busy || kind == FIRST_LOOK || accounts_on_wall(&self->threads, thread)) {
    poll_stopped(self, number, engine, was_parked && thread->moved < SHORTEST_WAIT);
  } else if (kind == USUAL_LOOK && period > 2 * STEP_ASIDE) {
    thread->displaced = 4 * thread->debt >= period;
    thread->queued = thread->displaced ? task_time_queued(self->threads.tasks, thread->tid) : 0;
  } else {
    leave_to_kernel(self, number, period);
  }
}

void poll_parked(poller *self, uint32_t number, int64_t now) {
  accounts_update_parked(&self->threads, number, now);
  repeat_stack(self, number, LOG_STATE_WAITING);
}

void poll_without_sample(poller *self, uint32_t number) {
  if (accounts_update(&self->threads, number))
    identify(self, number);
}

/* Watches the thread until it has surely left its wait, or stops. What it ran before the last look
 * proves nothing: that may have been before its wait. */
static bool keeps_running(poller *self, thread_account *thread) {
  for (;;) {
    const int64_t ran = accounts_read_cpu(&self->threads, thread) - thread->cpu;
    const int64_t stood = clock_now() - thread->looked - ran;
    if (stood >= LEAVES_A_WAIT || ran >= LEAVES_A_WAIT)
      return stood < LEAVES_A_WAIT;
  }
}

void poll_woken(poller *self) {
  for (uint32_t number = 0; number < self->threads.end; number++) {
    thread_account *const thread = &self->threads.threads[number];
    if (thread->just_woken && keeps_running(self, thread))
      signal_thread(self, number);
    thread->just_woken = false;
  }
}

/* Sleeps briefly, then polls the displaced threads again. A thread without a core may have lost it
 * to the ticker just now. Or it may have stood since it woke another, or since the kernel's tick:
 * sampling it there would blame that place for time in which nothing ran. So the ticker steps
 * aside, to see which kind it is. */
void poll_displaced(poller *self, int64_t period) {
  const struct timespec pause = clock_timespec(STEP_ASIDE);
  bool stepped_aside = false;
  for (uint32_t number = 0; number < self->threads.end; number++) {
    thread_account *const thread = &self->threads.threads[number];
    if (!thread->displaced)
      continue;
    if (!stepped_aside)
      nanosleep(&pause, NULL);
    stepped_aside = true;
    thread->displaced = false;
    poll_thread(self, number, period, SECOND_LOOK);
  }
  poll_woken(self);
}
