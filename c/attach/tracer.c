#include "attach/tracer.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "attach/remote.h"
#include "capture/weight.h"
#include "os/threads.h"
#include "os/tracing.h"
#include "util/pages.h"

/* More than inside a program, since this memory is not the program's. */
enum { QUEUE_BYTES = 16 << 20 };

/* Names can be read only while the target lives. At first most are new, and it may soon end. */
#define EAGER_FOR (5 * SECOND)

typedef struct {
  remote_sampler remote;
  sampler sampler;
  writer writer;
  const tracee *traced;
  const tracer_options *options;
  atomic_bool ending;
} tracer;

static volatile sig_atomic_t is_told_to_end;

static void note_end(int signal) {
  (void)signal;
  is_told_to_end = true;
}

/* No SA_RESTART: the signal must end the wait for a thread that does not stop. */
static void end_at_sigterm(void) {
  sigset_t none;
  sigemptyset(&none);
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = note_end}, NULL);
  pthread_sigmask(SIG_SETMASK, &none, NULL);
}

static void *write_until_ended(void *argument) {
  tracer *const self = argument;
  while (!self->ending)
    writer_step(&self->writer);
  writer_close(&self->writer);
  return NULL;
}

static void sample_until_ended(tracer *self) {
  const int64_t duration = self->options->duration;
  const int64_t period = self->sampler.period;
  const int64_t start = clock_now();
  int64_t before = start;
  int64_t reviewed = start;
  int64_t next = start;
  uint64_t random = (uint64_t)start;
  while (!is_told_to_end && process_is_unchanged(&self->traced->process) &&
         next - start < duration) {
    /* A tick is late if a thread was slow to stop, as in a long system call. What follows that
     * call must have the same chance as any other moment. */
    next = at_least(clock_now() - period / 2, next) + period + policy_jitter(&random, period);
    next = at_most(start + duration, next);
    const struct timespec deadline = clock_timespec(next);
    if (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL) != 0)
      return;
    const int64_t now = clock_now();
    const bool reviewing = now - reviewed >= policy_review_interval(0);
    if (!remote_sample_all(&self->remote, before, now - before, reviewing))
      return;
    if (now - start < EAGER_FOR)
      sem_post(&self->writer.channel.wakeup);
    reviewed = reviewing ? now : reviewed;
    before = now;
  }
}

/* In a thread that then ends: that releases a tracee which has not stopped yet. */
static void *sample(void *argument) {
  tracer *const self = argument;
  end_at_sigterm();
  task_be_punctual();
  accounts_begin(&self->remote.outside.threads);
  if (self->options->duration == 0) {
    remote_sample_each_once(&self->remote);
    return NULL;
  }
  sample_until_ended(self);
  remote_settle(&self->remote, process_is_unchanged(&self->traced->process));
  return NULL;
}

static int trace(tracer *self) {
  const tracer_options *const options = self->options;
  if (!remote_open(&self->remote, &self->sampler, &self->writer.channel, &options->run,
                   self->traced->tasks))
    return 1;
  accounts_set_period(&self->remote.outside.threads, options->period, options->run.header.flags);
  pthread_t writing;
  pthread_t sampling;
  if (task_start(&writing, "tickprof writer", write_until_ended, self) != 0 ||
      task_start(&sampling, "tickprof tracer", sample, self) != 0)
    return 1;
  pthread_join(sampling, NULL);
  self->ending = true;
  sem_post(&self->writer.channel.wakeup);
  pthread_join(writing, NULL);
  return 0;
}

int tracer_start(const tracee *traced, const tracer_options *options, pid_t *child,
                 char path[PATH_MAX]) {
  tracer *const self = pages_allocate(sizeof *self);
  if (!self)
    return ENOMEM;
  self->traced = traced;
  self->options = options;
  int error = writer_open(&self->writer, &options->run, QUEUE_BYTES);
  if (!error) {
    memcpy(path, self->writer.out.path, PATH_MAX);
    *child = tracing_fork();
    if (*child == 0)
      _exit(trace(self));
    error = *child < 0 ? errno : 0;
    output_close(&self->writer.out);
    if (error)
      unlink(path);
  }
  writer_free(&self->writer);
  pages_free(self, sizeof *self);
  return error;
}
