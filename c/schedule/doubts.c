#include "schedule/doubts.h"

#include "os/registers.h"
#include "schedule/sampling.h"

enum {
  AUDIT_LENGTH = 2000, /* the samples after which it starts afresh, since programs change */
  QUICK_AUDITS = 28,   /* at its start: they miss a quarter of a loop once in 200 tries */
  EARLY_AUDITS = 64,   /* the others wait for a review, and after these for every fourth */
  LATE_AUDIT_PART = 4,
  MOST_DOUBTING_AUDITS = 160, /* enough to convict, also with as few ticks as audits */
  LATE_AUDIT_PERIODS = 25,    /* of a task clock */
};

bool doubts_are_young(const sampled_thread *shared) {
  return shared->history->audit.at_random.samples < QUICK_AUDITS;
}

/* Only the registers tell which of a timer's stacks are in the kernel, where a task clock is blind.
 */
void doubts_audit(outside_sampler *self, task_clocks *clocks, uint32_t number, int64_t span,
                  uint32_t review) {
  const thread_habits *const habits = &self->threads.threads[number].habits;
  const sampler *const to = self->threads.sampler;
  if (habits->idle || to->user_time_only)
    return;
  const bool is_late = to->threads[number].history->audit.at_random.samples >= EARLY_AUDITS &&
                       !self->threads.threads[number].is_doubted;
  if (habits->is_crowded && !habits->timer_is_slow && registers_are_known() &&
      task_clocks_use(clocks, &self->threads, number, FROM_AUDIT, is_late ? LATE_AUDIT_PERIODS : 1))
    return;
  if (is_late ? review && review % LATE_AUDIT_PART == 0 : review || !habits->timer_is_slow)
    outside_sample(self, number, FROM_AUDIT, span, false);
}

/* The kernel's tick is what defines user time, so there it is not doubted. */
void doubts_review(accounts *threads, uint32_t number) {
  thread_account *const thread = &threads->threads[number];
  sampler *const to = threads->sampler;
  sampled_thread *const shared = &to->threads[number];
  thread->is_doubted = false;
  if (thread->method != BY_TIMER || to->user_time_only)
    return;
  const uint32_t ticks = shared->timer_ticks;
  const timer_verdict verdict =
      policy_judge_timer((thread->cpu - thread->timed.cpu) / to->timer_period,
                         ticks - (uint32_t)thread->timed.count, !thread->timer_was_judged);
  thread->timer_was_judged |= verdict != TOO_SOON;
  if (verdict != TOO_SOON || thread->habits.idle)
    thread->timed = accounts_mark(thread, ticks);
  if (thread->habits.idle)
    return;
  const uint32_t audits = shared->history->audit.at_random.samples;
  thread->habits.is_in_step = verdict == IN_STEP || audit_finds_difference(&shared->history->audit);
  if (thread->habits.is_in_step)
    thread->timer_fails_until = thread->updated + TIMER_IS_TRIED_AGAIN;
  else if (shared->history->audit.ticks > AUDIT_LENGTH)
    audit_restart(&shared->history->audit);
  else if (audits < MOST_DOUBTING_AUDITS && (!thread->habits.is_crowded || audits >= EARLY_AUDITS))
    thread->is_doubted = audit_has_doubt(&shared->history->audit);
}
