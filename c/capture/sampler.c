#include "capture/sampler.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

#include "capture/weight.h"
#include "os/alt_stack.h"
#include "os/registers.h"
#include "os/task_clock.h"

static _Atomic(sampler *) published;
static atomic_uint handlers_running;
static atomic_int snapshot_signal;

/* Smaller stacks are no problem, and not worth the collection that a snapshot makes. */
enum { FIRST_SNAPSHOT_SIZE = 1 << 20 };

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

/* What a task clock misses is time in the kernel, so no sample takes that over. */
static uint64_t charge_task_clock(sampled_thread *shared, int64_t nominal) {
  const int64_t earlier = at_most(nominal / 2, shared->backlog);
  shared->backlog -= earlier;
  shared->paid_until += nominal + earlier;
  return (uint64_t)((nominal + earlier) / MICROSECOND);
}

uint64_t sampler_charge(sampler *self, sample_request request) {
  sampled_thread *const shared = &self->threads[request.thread];
  if (request.origin == FROM_TASK_CLOCK)
    return charge_task_clock(shared, request.nominal * MICROSECOND);
  const int64_t period = request.origin == FROM_TIMER ? self->timer_period : self->period;
  const int64_t nominal = request.origin == FROM_TIMER ? period : request.nominal * MICROSECOND;
  const bool pooled = shared->pooled;
  const int64_t own =
      (self->is_remote ? shared->reading : clock_read(shared->clock)) - shared->paid_until;
  const int64_t pool = pooled ? self->pool : 0;
  /* A new thread also stands for those that ended before they could be sampled. It takes only a
   * quarter of the pool, so that no one stack is blamed for them all. */
  const int64_t room = at_least(0, MOST_PERIODS * self->timer_period - nominal);
  const int64_t unseen =
      request.origin == FROM_DISCOVERY ? at_most(room, at_least(0, pool) / 4) : 0;
  const int64_t unpaid = shared->is_missed ? at_most(nominal, own + pool) : own + pool;
  const int64_t weight = weight_of(nominal + unseen, period, unpaid);
  /* The pool pays its part at once, since other threads draw on it too. */
  const int64_t from_pool = pooled ? pool_part_of(weight, nominal, own) : 0;
  self->pool -= from_pool;
  shared->paid_until += weight - from_pool;
  return (uint64_t)(weight / MICROSECOND);
}

bool sampler_deliver(sampler *self, sample_request request, sample_message *message) {
  sampled_thread *const shared = &self->threads[request.thread];
  if (request.origin == FROM_AUDIT) {
    audit_count_random(&shared->history->audit, message);
    shared->history->walks.shifting = 0; /* no later sample can borrow this stack */
    return false;
  }
  message->header.sample.thread = request.thread;
  message->header.sample.weight = sampler_charge(self, request);
  return channel_send_sample(self->to, &message->header);
}

/* Near the limit only what is live can still double. */
static void watch_stacks(sampled_thread *shared, const sample_header *header) {
  const int signal = snapshot_signal;
  if (!signal || header->sample.state != LOG_STATE_RUNNING)
    return;
  stack_marks *const marks = &shared->marks;
  if (marks->tid != shared->tid)
    *marks = (stack_marks){shared->tid, FIRST_SNAPSHOT_SIZE / 2, FIRST_SNAPSHOT_SIZE / 2};
  const uint64_t used = vm_stacks_used(&header->stacks);
  const uint64_t live = header->stacks.local + header->stacks.kept;
  if (used < 2 * marks->used && live < 2 * marks->live)
    return;
  marks->used = used > marks->used ? used : marks->used;
  marks->live = live > marks->live ? live : marks->live;
  vm_raise(signal);
}

static void sample_own_thread(sampler *self, sample_request request, ucontext_t *context) {
  sampled_thread *const shared = &self->threads[request.thread];
  const vm_address pthread = (vm_address)pthread_self();
  if (shared->pthread != pthread)
    return;
  alt_stack_enlarge(&context->uc_stack, shared->alt_stack); /* the kernel installs it on return */
  if (self->user_time_only && request.origin != FROM_TIMER && returns_from_kernel(context))
    return;
  if (request.origin == FROM_AUDIT && returns_from_kernel(context)) {
    audit_count_unclear(&shared->history->audit);
    return;
  }
  shared->timer_ticks += request.origin == FROM_TIMER;
  const vm_address slot = shared->engine_slot;
  const vm_address engine =
      slot ? load_u64(os_pointer(slot), 0) : vm_engine_of(self->target, pthread);
  if (!engine && !self->target->is_hosted)
    return;
  walker *const mine = take_walker(self);
  if (!mine) {
    if (request.origin != FROM_AUDIT)
      channel_count_lost(self->to, 1, sampler_charge(self, request));
    return;
  }
  atomic_store_explicit(&shared->in_handler, true, memory_order_relaxed);
  const machine_registers registers = registers_of(context);
  if (engine &&
      vm_engine_open(self->target, &mine->engine, engine, pthread, !may_be_shifting(context)))
    walk_stack(mine, self->to, &shared->history->walks, &registers, request.origin != FROM_AUDIT);
  else
    mine->message.header = (sample_header){
        .sample.state = self->target->is_hosted ? LOG_STATE_HOST : LOG_STATE_UNKNOWN};
  if (request.origin == FROM_TIMER && !(shared->audit_is_blind && returns_from_kernel(context)))
    audit_count_tick(&shared->history->audit, &mine->message);
  sampler_deliver(self, request, &mine->message);
  watch_stacks(shared, &mine->message.header);
  atomic_store_explicit(&shared->in_handler, false, memory_order_release);
  atomic_flag_clear_explicit(&mine->taken, memory_order_release);
}

/* False unless the signal is one of ours that is still wanted. */
static bool read_request(const sampler *self, const siginfo_t *info, sample_request *request) {
  const int clock = task_clock_of(info);
  if (clock >= 0 && clock < MAX_TASK_CLOCKS) {
    *request = self->task_clocks[clock];
    return request->nominal != 0;
  }
  __builtin_memcpy(request, &info->si_value, sizeof *request);
  if (info->si_code != SI_TIMER || request->thread >= MAX_THREADS)
    return false;
  const uint16_t thread = request->thread;
  if (request->origin != FROM_TIMER)
    *request = self->threads[thread].request;
  return request->thread == thread;
}

void sampler_on_sigprof(int signal, siginfo_t *info, void *context) {
  (void)signal;
  const int saved_errno = errno;
  atomic_fetch_add(&handlers_running, 1);
  sampler *const self = atomic_load(&published);
  sample_request request;
  if (self && self->sampling && read_request(self, info, &request))
    sample_own_thread(self, request, context);
  atomic_fetch_sub(&handlers_running, 1);
  errno = saved_errno;
}

void sampler_publish(sampler *self) {
  atomic_store(&published, self);
}

void sampler_watch_stacks(int signal) {
  snapshot_signal = signal;
}

bool sampler_own_thread(uint32_t *number) {
  const pid_t tid = gettid();
  atomic_fetch_add(&handlers_running, 1);
  const sampler *const self = atomic_load(&published);
  *number = self ? 0 : MAX_THREADS;
  while (*number < MAX_THREADS && self->threads[*number].tid != tid)
    ++*number;
  atomic_fetch_sub(&handlers_running, 1);
  return *number < MAX_THREADS;
}

bool sampler_is_in_use(void) {
  return atomic_load(&handlers_running) != 0;
}

void sampler_forget(void) {
  atomic_store(&published, NULL);
  atomic_store(&handlers_running, 0);
}
