#include "schedule/signaller.h"

#include <errno.h>

#include "os/clock.h"
#include "os/signals.h"

/* The handler is never removed: under the default action, a late signal would kill the process. */
bool signaller_claim(void) {
  return signal_claim(SIGPROF, sampler_on_sigprof);
}

void signaller_stop(void) {
  const struct timespec pause = clock_timespec(50 * MICROSECOND);
  sampler_publish(NULL);
  while (sampler_is_in_use())
    nanosleep(&pause, NULL);
}

void signaller_send(sampler *self, uint32_t thread, uint64_t weight) {
  sampled_thread *const shared = &self->threads[thread];
  atomic_fetch_add(&shared->owed, weight);
  const int error = signal_send(self->target->process, shared->tid, SIGPROF, (int)thread);
  /* Count the tick as lost if the call is denied, as by a filter that was added in mid-run. The
   * time of an ended thread stays owed. */
  if (error && error != ESRCH)
    channel_count_lost(self->to, 1, atomic_exchange(&shared->owed, 0));
}

void signaller_send_when_running(sampler *self, uint32_t thread, uint64_t weight) {
  sampled_thread *const shared = &self->threads[thread];
  if (!shared->has_timer)
    shared->has_timer = signal_timer_create(shared->tid, SIGPROF, (int)thread, &shared->timer);
  /* Long enough that the timer cannot expire, and so fire, while it is being set. */
  const struct itimerspec soon = {.it_value = clock_timespec(50 * MICROSECOND)};
  atomic_fetch_add(&shared->owed, weight);
  if (shared->has_timer)
    timer_settime(shared->timer, 0, &soon, NULL);
}

void signaller_release(sampler *self, uint32_t thread) {
  sampled_thread *const shared = &self->threads[thread];
  if (shared->has_timer)
    timer_delete(shared->timer);
  shared->has_timer = false;
  shared->tid = 0;
}
