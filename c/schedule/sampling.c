#include "schedule/sampling.h"

#include "capture/weight.h"
#include "schedule/locks.h"
#include "schedule/signaller.h"

/* Watches the thread until it has surely left its wait, or stops. What it ran before the last
 * update proves nothing: that may have been before its wait. */
static bool stays_on_core(const outside_sampler *self, const thread_account *thread) {
  for (;;) {
    const int64_t ran = outside_cpu_since_update(self, thread);
    const int64_t stood = clock_now() - thread->updated - ran;
    if (stood >= LEAVES_A_WAIT || ran >= LEAVES_A_WAIT)
      return stood < LEAVES_A_WAIT;
  }
}

static answer answer_of(bool fact) {
  return fact ? YES : NO;
}

static void find_out(outside_sampler *self, uint32_t number, step question, thread_state *seen) {
  thread_account *const thread = &self->threads.threads[number];
  if (question == ASK_ON_CORE) {
    seen->on_core = answer_of(outside_cpu_since_update(self, thread) > 0);
  } else if (question == ASK_STAYS_ON_CORE) {
    seen->stays_on_core = answer_of(stays_on_core(self, thread));
  } else if (question == ASK_IN_CLAUSE) {
    seen->in_clause = answer_of(
        vm_engine_runs_clause(self->threads.sampler->target, outside_engine_of(self, number)));
  } else {
    const task_status status = task_status_of(self->threads.tasks, thread->tid);
    seen->runnable = answer_of(status.runnable);
    /* A thread is runnable too when it has been woken and still is in its wait. */
    seen->preempted = answer_of(status.runnable && status.preemptions != thread->preemptions);
    thread->preemptions = status.preemptions;
  }
}

bool outside_deliver(outside_sampler *self, sample_request request, bool waiting) {
  log_sample *const sample = &self->walker.message.header.sample;
  if (waiting && sample->state == LOG_STATE_RUNNING)
    sample->state = LOG_STATE_WAITING;
  const bool is_wait = sample->state == LOG_STATE_WAITING;
  if (is_wait)
    locks_identify(self, request.thread);
  if (!sampler_deliver(self->threads.sampler, request, &self->walker.message) || !is_wait)
    return false;
  locks_blame(self, request.thread, request.nominal * MICROSECOND);
  return true;
}

static void repeat_stack(sampler *to, sample_request request, log_state state) {
  if (request.origin != FROM_AUDIT)
    channel_send_borrowed(to->to, request.thread, state, sampler_charge(to, request), 0);
}

bool outside_sample(outside_sampler *self, uint32_t number, request_origin origin, int64_t span,
                    bool in_bursts) {
  sampler *const to = self->threads.sampler;
  thread_account *const thread = &self->threads.threads[number];
  thread_state seen = {.counts_waiting =
                           origin != FROM_AUDIT && accounts_on_wall(&self->threads, thread),
                       .parked = thread->parked,
                       .in_bursts = in_bursts,
                       .in_handler = to->threads[number].in_handler,
                       .has_timer = origin == FROM_TICKER && thread->method == BY_TIMER,
                       .interval = thread->interval,
                       .moved = thread->moved};
  step next = policy_step(&seen);
  for (; next >= ASK_ON_CORE; next = policy_step(&seen))
    find_out(self, number, next, &seen);

  /* A late tick stands for no more than a few periods, unless the thread has not stirred. */
  const int64_t limit = next == REPEAT_WAIT ? INT32_MAX * MICROSECOND : MOST_PERIODS * to->period;
  const sample_request request = {(uint16_t)number, (uint16_t)origin,
                                  (uint32_t)(at_most(limit, span) / MICROSECOND)};
  thread->parked = next == REPEAT_WAIT;
  if (next == REPEAT_WAIT || next == BLAME_PROFILER) {
    repeat_stack(to, request, next == REPEAT_WAIT ? LOG_STATE_WAITING : LOG_STATE_PROFILER);
    if (next == REPEAT_WAIT)
      locks_blame(self, number, request.nominal * MICROSECOND);
  } else if (next == SIGNAL && self->may_signal) {
    signaller_send(to, request);
  } else if (next == READ_AS_RUNNING || next == READ_AS_WAITING) {
    /* What was read is dropped if the thread has run meanwhile. */
    const int64_t ran = seen.on_core == YES ? outside_cpu_since_update(self, thread) : 0;
    thread->parked =
        outside_read_stack(self, number, NULL, next == READ_AS_RUNNING && origin != FROM_AUDIT) &&
        outside_cpu_since_update(self, thread) == ran &&
        outside_deliver(self, request, next == READ_AS_WAITING);
  }
  return next == LEAVE_TO_TIMER;
}
