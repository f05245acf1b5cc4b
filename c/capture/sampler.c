#include "capture/sampler.h"

#include <errno.h>
#include <signal.h>
#include <ucontext.h>

#include "os/registers.h"

static _Atomic(sampler *) published;
static atomic_uint handlers_running;

/* Goes by the signal mask: Prolog blocks nearly all signals while it moves or frees its stacks. */
static bool may_be_shifting(const ucontext_t *context) {
  return sigismember(&context->uc_sigmask, SIGWINCH) == 1;
}

static walker *take_walker(sampler *self) {
  for (size_t i = 0; i < WALKERS; i++)
    if (!atomic_flag_test_and_set(&self->walkers[i].taken))
      return &self->walkers[i];
  return NULL;
}

static void sample_own_thread(sampler *self, uint32_t thread, const ucontext_t *context) {
  sampled_thread *const shared = &self->threads[thread];
  const vm_address slot = vm_own_engine_slot(self->target);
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
  const vm_address engine = load_u64(os_pointer(slot), 0);
  if (vm_engine_open(self->target, &mine->engine, engine, slot, !may_be_shifting(context)))
    walk_stack(mine, self->to, &shared->history, context);
  else
    *sample = (log_sample){.state = LOG_STATE_UNKNOWN};
  sample->thread = thread;
  sample->weight = weight;
  channel_send_sample(self->to, &mine->message.header);
  atomic_store_explicit(&shared->in_handler, false, memory_order_release);
  atomic_flag_clear_explicit(&mine->taken, memory_order_release);
}

void sampler_on_sigprof(int signal, siginfo_t *info, void *context) {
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

void sampler_publish(sampler *self) {
  atomic_store(&published, self);
}

bool sampler_is_in_use(void) {
  return atomic_load(&handlers_running) != 0;
}

void sampler_forget(void) {
  atomic_store(&published, NULL);
  atomic_store(&handlers_running, 0);
}
