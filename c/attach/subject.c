#include "attach/subject.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/tasks.h"
#include "vm/engine.h"

/* Another tickprof traces it for a moment at a time, which is no obstacle. */
static pid_t lasting_tracer(const subject *self) {
  const struct timespec pause = clock_timespec(700 * MICROSECOND);
  pid_t tracer = task_status_of(self->tasks, self->process).tracer;
  for (int look = 0; tracer && look < 100; look++) {
    nanosleep(&pause, NULL);
    tracer = task_status_of(self->tasks, self->process).tracer;
  }
  return tracer;
}

static subject_status status_of(int error) {
  if (error == ENOEXEC)
    return SUBJECT_NO_PROLOG;
  return error == ENOENT || error == ESRCH ? SUBJECT_MISSING : SUBJECT_FORBIDDEN;
}

subject_status subject_open(subject *self, pid_t process) {
  self->process = process;
  self->files = process_hold_files(process);
  self->memory = process_open_memory(process);
  self->tasks = self->memory < 0 ? NULL : tasks_open(process);
  const int error =
      self->tasks ? process_find_file(process, VM_LIBRARY_NAME, &self->library) : errno;
  if (error)
    return status_of(error);
  if (self->library.deleted)
    return SUBJECT_REPLACED;
  self->tracer = lasting_tracer(self);
  return self->tracer ? SUBJECT_TRACED : SUBJECT_OK;
}

static bool any_thread(subject *self, bool (*finds)(vm_target *, pid_t)) {
  rewinddir(self->tasks);
  for (pid_t tid = tasks_next(self->tasks); tid != 0; tid = tasks_next(self->tasks))
    if (finds(&self->target, tid))
      return true;
  return false;
}

/* A host's threads may have engines only during their calls, so this waits a second for one. */
static bool find_engines(subject *self) {
  const struct timespec pause = clock_timespec(MILLISECOND);
  const int64_t deadline = clock_now() + (self->target.is_hosted ? SECOND : 0);
  while (!any_thread(self, vm_find_listed_slot)) {
    if (clock_now() >= deadline)
      return any_thread(self, vm_find_nearby_slot);
    nanosleep(&pause, NULL);
  }
  return true;
}

subject_status subject_apply(subject *self, const vm_blueprint *blueprint) {
  if (vm_blueprint_apply(blueprint, self->process, self->library.base, &self->target)) {
    self->target.root = self->files.root;
    self->target.is_hosted = !process_runs_program(self->process, VM_PROGRAM_NAME);
    if (find_engines(self))
      return SUBJECT_OK;
  }
  return subject_lives(self) ? SUBJECT_UNKNOWN_LAYOUT : SUBJECT_MISSING;
}

pid_t subject_thread_named(subject *self, const char *name) {
  rewinddir(self->tasks);
  for (pid_t tid = tasks_next(self->tasks); tid != 0; tid = tasks_next(self->tasks)) {
    vm_engine engine;
    char text[256];
    const vm_address pthread = vm_pthread_of(&self->target, tid);
    if (vm_engine_open(&self->target, &engine, vm_engine_of(&self->target, pthread), pthread,
                       false) &&
        vm_engine_thread_name(&engine, text, sizeof text) == strlen(name) &&
        memcmp(text, name, strlen(name)) == 0)
      return tid;
  }
  return 0;
}

bool subject_lives(const subject *self) {
  return process_memory_lives(self->memory, self->library.base);
}

void subject_close(subject *self) {
  process_release_files(self->files);
  if (self->tasks)
    closedir(self->tasks);
  if (self->memory >= 0)
    close(self->memory);
}
