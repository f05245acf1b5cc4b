#include "record/visit.h"

#include <string.h>

#include "record/clock.h"
#include "util/hash.h"

/* By now a woken thread has left the system call in which it waited. */
#define LEAVES_A_WAIT (25 * MICROSECOND)

/* A thread that went without a core for less than this has not been waiting for a time-out. */
#define SHORTEST_WAIT (100 * MICROSECOND)

/* Long enough that a thread which gets its core back runs for most of it. */
#define STEP_ASIDE (100 * MICROSECOND)

/* A thread with less CPU time than this may still be on its way to Prolog. */
#define STARTS_PROLOG (2 * MILLISECOND)

typedef enum { USUAL_LOOK, FIRST_LOOK, SECOND_LOOK } look;

static channel *channel_of(const visitor *self) {
  return self->threads.sampler->to;
}

static vm_address engine_of(visitor *self, uint32_t number) {
  thread_post *const post = &self->threads.sampler->posts[number];
  if (!post->engine_slot)
    post->engine_slot = vm_engine_slot(post->tid);
  return vm_read_word(post->engine_slot);
}

/* A thread that C starts, as the gc thread, has its engine before it has its alias. */
static void name_thread(visitor *self, uint32_t number, vm_address engine) {
  thread_entry *const thread = &self->threads.threads[number];
  if (!vm_engine_open(&self->outside.engine, engine, thread->tid, false))
    return;
  char name[MAX_EVENT_TEXT];
  const log_text text = {name, vm_engine_thread_name(&self->outside.engine, name, sizeof name)};
  const uint64_t hash = hash_bytes(HASH_SEED, name, text.length);
  const log_event event = {.kind = LOG_THREAD, .thread = {.thread = number}};
  const bool is_new = !thread->named || hash != thread->name_hash;
  if (is_new && !channel_send_event(channel_of(self), &event, text))
    return;
  thread->named = true;
  thread->name_hash = hash;
  thread->name_final = self->outside.engine.leaf && thread->cpu > STARTS_PROLOG;
  thread->collector = text.length == 2 && memcmp(name, "gc", 2) == 0;
  if (is_new && thread->collector && self->threads.clock == LOG_CLOCK_WALL)
    thread->debt = thread->cpu - thread->cpu_at_sample;
}

/* The thread's engine, or 0 if it runs no Prolog: then its time is not ours to count. */
static vm_address identify(visitor *self, uint32_t number) {
  thread_entry *const thread = &self->threads.threads[number];
  const vm_address engine = engine_of(self, number);
  if (engine && !thread->name_final)
    name_thread(self, number, engine);
  if (!engine && (thread->cpu > STARTS_PROLOG || self->threads.clock == LOG_CLOCK_WALL))
    thread->debt = 0;
  return thread->named ? engine : 0;
}

static bool has_moved(const thread_entry *thread) {
  return clock_read(clock_of_thread(thread->tid, CLOCK_KIND_CPU)) != thread->cpu;
}

static void repeat_stack(visitor *self, uint32_t number, log_state state) {
  const uint64_t weight = roster_charge(&self->threads, number);
  if (weight)
    channel_send_borrowed(channel_of(self), number, state, weight, 0);
}

static void signal_thread(visitor *self, uint32_t number) {
  if (self->threads.sampler->posts[number].in_handler) {
    repeat_stack(self, number, LOG_STATE_PROFILER);
    return;
  }
  const uint64_t weight = roster_charge(&self->threads, number);
  if (weight && self->may_signal)
    sampler_signal(self->threads.sampler, number, weight);
  else if (weight)
    channel_count_lost(channel_of(self), 1, weight);
}

/* If the thread wakes meanwhile, what was read is dropped and its debt stays. */
static void read_from_outside(visitor *self, uint32_t number, bool waiting) {
  thread_entry *const thread = &self->threads.threads[number];
  log_sample *const sample = &self->outside.message.header.sample;
  walk_stack(&self->outside, channel_of(self), &self->threads.sampler->posts[number].outer, NULL);
  if (has_moved(thread))
    return;
  sample->thread = number;
  sample->weight = roster_charge(&self->threads, number);
  if (waiting && sample->state == LOG_STATE_RUNNING)
    sample->state = LOG_STATE_WAITING;
  thread->parked = sample->weight &&
                   channel_send_sample(channel_of(self), &self->outside.message.header) &&
                   sample->state == LOG_STATE_WAITING;
}

/* Waits happen in foreign predicates, or in C that holds an engine but runs no query. */
static bool may_be_waiting(visitor *self) {
  vm_frame leaf;
  vm_predicate predicate;
  return !vm_engine_frame(&self->outside.engine, self->outside.engine.leaf, &leaf) ||
         !vm_predicate_read(leaf.definition, &predicate) || predicate.foreign;
}

/* The thread has no core: it waits, or it was preempted, perhaps by the ticker itself. */
static void visit_stopped(visitor *self, uint32_t number, vm_address engine, bool was_busy) {
  thread_entry *const thread = &self->threads.threads[number];
  if (!vm_engine_open(&self->outside.engine, engine, thread->tid, false))
    return;
  const bool foreign = may_be_waiting(self);
  if (was_busy && !foreign) {
    signal_thread(self, number);
    return;
  }
  const task_status status = task_status_of(self->threads.tasks, thread->tid);
  /* A thread is runnable too when it has been woken and still is in its wait. */
  const bool preempted = status.runnable && status.preemptions != thread->preemptions;
  thread->preemptions = status.preemptions;
  if (preempted && !foreign)
    signal_thread(self, number);
  else if (preempted || roster_on_wall(&self->threads, thread))
    read_from_outside(self, number, !status.runnable);
}

/* For bursts too short for a second look. The kernel's tick sees those, but it is the last resort
 * since it locks onto loops. */
static void leave_to_kernel(visitor *self, uint32_t number, int64_t period) {
  if (self->threads.threads[number].debt < 8 * period || !self->may_signal)
    return;
  const uint64_t weight = roster_charge(&self->threads, number);
  if (weight)
    sampler_signal_when_running(self->threads.sampler, number, weight);
}

static void visit(visitor *self, uint32_t number, int64_t period, look kind) {
  thread_entry *const thread = &self->threads.threads[number];
  const int64_t looked_before = thread->looked;
  if (!roster_look(&self->threads, number))
    return;
  if (thread->parked)
    repeat_stack(self, number, LOG_STATE_WAITING);
  if (thread->moved == 0 && kind == SECOND_LOOK)
    leave_to_kernel(self, number, period);
  if (thread->moved == 0 && (thread->parked || !roster_on_wall(&self->threads, thread)))
    return;
  const vm_address engine = identify(self, number);
  if (!engine)
    return;
  const int64_t interval = thread->looked - looked_before;
  const bool was_busy = interval - thread->moved < SHORTEST_WAIT && 2 * thread->moved > interval;
  if (kind == SECOND_LOOK && interval > 4 * STEP_ASIDE) {
    leave_to_kernel(self, number, period); /* the ticker came back at the kernel's tick */
    return;
  }
  if (has_moved(thread)) {
    thread->just_woken = !was_busy;
    if (was_busy)
      signal_thread(self, number);
  } else if (was_busy || kind == FIRST_LOOK || roster_on_wall(&self->threads, thread)) {
    visit_stopped(self, number, engine, was_busy);
  } else if (kind == USUAL_LOOK && period > 2 * STEP_ASIDE) {
    thread->displaced = 4 * thread->debt >= period;
  } else {
    leave_to_kernel(self, number, period);
  }
}

/* What it ran before the last look proves nothing: that may have been before its wait. */
static bool keeps_running(const thread_entry *thread) {
  for (;;) {
    const int64_t ran = clock_read(clock_of_thread(thread->tid, CLOCK_KIND_CPU)) - thread->cpu;
    const int64_t stood = clock_now() - thread->looked - ran;
    if (stood >= LEAVES_A_WAIT || ran >= LEAVES_A_WAIT)
      return stood < LEAVES_A_WAIT;
  }
}

/* Done after the others, so that one delay serves them all. */
static void signal_woken(visitor *self) {
  for (uint32_t number = 0; number < self->threads.end; number++) {
    thread_entry *const thread = &self->threads.threads[number];
    if (thread->just_woken && keeps_running(thread))
      signal_thread(self, number);
    thread->just_woken = false;
  }
}

/* A thread without a core may have lost it to the ticker just now. Or it may have stood since it
 * woke another, or since the kernel's tick: sampling it there would blame that place for time in
 * which nothing ran. Only the first kind runs on when the ticker steps aside. */
static void visit_displaced(visitor *self, int64_t period) {
  const struct timespec pause = clock_timespec(STEP_ASIDE);
  bool stepped_aside = false;
  for (uint32_t number = 0; number < self->threads.end; number++) {
    thread_entry *const thread = &self->threads.threads[number];
    if (!thread->displaced)
      continue;
    if (!stepped_aside)
      nanosleep(&pause, NULL);
    stepped_aside = true;
    thread->displaced = false;
    visit(self, number, period, SECOND_LOOK);
  }
  signal_woken(self);
}

void visit_threads(visitor *self, int64_t period) {
  roster *const threads = &self->threads;
  const uint32_t known = threads->end;
  bool was_free[MAX_THREADS];
  for (uint32_t number = 0; number < known; number++) {
    visit(self, number, period, USUAL_LOOK);
    was_free[number] = threads->threads[number].tid == 0;
  }
  signal_woken(self);
  /* Only now are the dead gone, so that a wrong count of threads means a birth. */
  roster_discover(threads, period);
  for (uint32_t number = 0; number < threads->end; number++)
    if (number >= known || was_free[number])
      visit(self, number, period, FIRST_LOOK);
  signal_woken(self);
  visit_displaced(self, period);
  roster_balance(threads, period);
}

void visit_to_settle(visitor *self, int64_t period) {
  roster_discover(&self->threads, period);
  for (uint32_t number = 0; number < self->threads.end; number++)
    if (roster_look(&self->threads, number))
      identify(self, number);
  roster_balance(&self->threads, period);
  roster_settle(&self->threads);
}
