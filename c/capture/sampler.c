#include "capture/sampler.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "os/clock.h"

static _Atomic(sampler *) published;
static atomic_uint handlers_running;

/* Prolog blocks nearly all signals while it moves or frees its stacks. */
static bool may_be_shifting(const ucontext_t *context) {
  return sigismember(&context->uc_sigmask, SIGWINCH) == 1;
}

/* The `syscall` instruction leaves its return address in RCX. */
static bool returns_from_kernel(const ucontext_t *context) {
#ifdef __x86_64__
  return context->uc_mcontext.gregs[REG_RCX] == context->uc_mcontext.gregs[REG_RIP];
#else
  (void)context;
  return false;
#endif
}

static walker *take_walker(sampler *self) {
  for (size_t i = 0; i < WALKERS; i++)
    if (!atomic_flag_test_and_set(&self->walkers[i].taken))
      return &self->walkers[i];
  return NULL;
}

static void sample_own_thread(sampler *self, uint32_t thread, const ucontext_t *context) {
  sampled_thread *const shared = &self->threads[thread];
  const vm_address slot = vm_own_engine_slot();
  if (shared->engine_slot != slot || (self->user_time_only && returns_from_kernel(context)))
    return;
  const uint64_t weight = atomic_exchange(&shared->owed, 0);
  if (weight == 0)
    return;
  walker *const mine = take_walker(self);
  if (!mine) {
    channel_count_lost(self->to, 1, weight);
    return;
  }
  atomic_store_explicit(&shared->in_handler, true, memory_order_relaxed);
  log_sample *const sample = &mine->message.header.sample;
  const vm_address engine = vm_u64(vm_pointer(slot), 0);
  if (vm_engine_open(&mine->engine, engine, slot, !may_be_shifting(context)))
    walk_stack(mine, self->to, &shared->outer, context);
  else
    *sample = (log_sample){.state = LOG_STATE_UNKNOWN};
  sample->thread = thread;
  sample->weight = weight;
  channel_send_sample(self->to, &mine->message.header);
  atomic_store_explicit(&shared->in_handler, false, memory_order_release);
  atomic_flag_clear_explicit(&mine->taken, memory_order_release);
}

static void on_sigprof(int signal, siginfo_t *info, void *context) {
  (void)signal;
  const int saved_errno = errno;
  atomic_fetch_add(&handlers_running, 1);
  sampler *const self = atomic_load(&published);
  const uint32_t thread = (uint32_t)info->si_value.sival_int;
  if (self && info->si_code == SI_TIMER && thread < MAX_THREADS)
    sample_own_thread(self, thread, context);
  atomic_fetch_sub(&handlers_running, 1);
  errno = saved_errno;
}

/* The handler is never removed: under the default action, one late signal would kill the process.
 * It does not use the alternate stack, which an ending thread frees while it is still enabled. */
bool sampler_claim_signal(void) {
  struct sigaction action;
  sigaction(SIGPROF, NULL, &action);
  const bool is_ours = action.sa_sigaction == on_sigprof;
  if (!is_ours && action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
    return false;
  /* on_signal/3 puts a handler back without its flags, and then the kernel fills in no siginfo. */
  if (is_ours && (action.sa_flags & SA_SIGINFO))
    return true;
  action = (struct sigaction){.sa_sigaction = on_sigprof, .sa_flags = SA_SIGINFO | SA_RESTART};
  /* Another handler that jumped out of ours would leave a record unfinished for ever. */
  sigfillset(&action.sa_mask);
  return sigaction(SIGPROF, &action, NULL) == 0;
}

void sampler_publish(sampler *self) {
  const struct timespec pause = clock_timespec(50 * MICROSECOND);
  atomic_store(&published, self);
  while (!self && atomic_load(&handlers_running) != 0)
    nanosleep(&pause, NULL);
}

void sampler_forget(void) {
  atomic_store(&published, NULL);
  atomic_store(&handlers_running, 0);
}

void sampler_signal(sampler *self, uint32_t thread, uint64_t weight) {
  sampled_thread *const shared = &self->threads[thread];
  atomic_fetch_add(&shared->owed, weight);
  /* exec() discards a timer's pending signal. Any other would kill the new program. */
  siginfo_t info = {.si_signo = SIGPROF, .si_code = SI_TIMER};
  info.si_value.sival_int = (int)thread;
  /* A filter that was added in mid-run can deny the call. The time of an ended thread stays owed.
   */
  if (syscall(SYS_rt_tgsigqueueinfo, self->process, (pid_t)shared->tid, SIGPROF, &info) != 0 &&
      errno != ESRCH)
    channel_count_lost(self->to, 1, atomic_exchange(&shared->owed, 0));
}

void sampler_signal_when_running(sampler *self, uint32_t thread, uint64_t weight) {
  sampled_thread *const shared = &self->threads[thread];
  if (!shared->has_timer) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    event.sigev_value.sival_int = (int)thread;
    event._sigev_un._tid = shared->tid;
    shared->has_timer =
        timer_create(clock_of_thread(shared->tid, CLOCK_KIND_CPU), &event, &shared->timer) == 0;
  }
  /* Long enough that the timer cannot expire, and so fire, while it is being set. */
  const struct itimerspec soon = {.it_value = clock_timespec(50 * MICROSECOND)};
  atomic_fetch_add(&shared->owed, weight);
  if (shared->has_timer)
    timer_settime(shared->timer, 0, &soon, NULL);
}

void sampler_release(sampler *self, uint32_t thread) {
  sampled_thread *const shared = &self->threads[thread];
  if (shared->has_timer)
    timer_delete(shared->timer);
  shared->has_timer = false;
  shared->tid = 0;
}
