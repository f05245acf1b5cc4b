#include "schedule/signaller.h"

#include <errno.h>
#include <string.h>

#include "os/clock.h"
#include "os/side_stack.h"
#include "os/signals.h"

/* The handler is never removed: under the default action, a late signal would kill the process. */
bool signaller_claim(void) {
  return signal_claim(SIGPROF, side_stack_entry(sampler_on_sigprof));
}

void signaller_stop(void) {
  const struct timespec pause = clock_timespec(50 * MICROSECOND);
  sampler_publish(NULL);
  while (sampler_is_in_use())
    nanosleep(&pause, NULL);
}

static union sigval value_of(sample_request request) {
  union sigval value;
  memcpy(&value, &request, sizeof value);
  return value;
}

void signaller_send(sampler *self, sample_request request) {
  const pid_t tid = self->threads[request.thread].tid;
  const int error = signal_send(self->target->process, tid, SIGPROF, value_of(request));
  /* Count the tick as lost if the call is denied, as by a filter that was added in mid-run. */
  if (error && error != ESRCH && request.origin != FROM_AUDIT)
    channel_count_lost(self->to, 1, sampler_charge(self, request));
}

/* The timer counts the kernel's ticks that find the thread running, and fires at every Nth. One on
 * the exact clock would fire at the first tick after a gap, and so favour whatever follows gaps. */
bool signaller_start_timer(sampler *self, uint32_t thread, int64_t first) {
  sampled_thread *const shared = &self->threads[thread];
  const clock_kind kind = self->user_time_only ? CLOCK_KIND_USER : CLOCK_KIND_TICKS;
  if (!shared->has_timer)
    shared->has_timer = signal_timer_create(
        shared->tid, clock_of_thread(shared->tid, kind), SIGPROF,
        value_of((sample_request){(uint16_t)thread, FROM_TIMER, 0}), &shared->timer);
  const struct itimerspec times = {clock_timespec(self->timer_period), clock_timespec(first)};
  return shared->has_timer && timer_settime(shared->timer, 0, &times, NULL) == 0;
}

void signaller_stop_timer(sampler *self, uint32_t thread) {
  sampled_thread *const shared = &self->threads[thread];
  if (shared->has_timer)
    timer_delete(shared->timer);
  shared->has_timer = false;
}
