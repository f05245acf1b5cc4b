/* Another Prolog process, opened for reading. */
#ifndef TICKPROF_ATTACH_SUBJECT_H
#define TICKPROF_ATTACH_SUBJECT_H

#include <dirent.h>

#include "os/process.h"
#include "vm/blueprint.h"

typedef enum {
  SUBJECT_OK,
  SUBJECT_MISSING,
  SUBJECT_NO_PROLOG,
  SUBJECT_FORBIDDEN,
  SUBJECT_TRACED,
  SUBJECT_REPLACED, /* its libswipl is no longer the file of that name */
  SUBJECT_UNKNOWN_LAYOUT,
} subject_status;

typedef struct {
  pid_t process;
  pid_t tracer; /* for SUBJECT_TRACED */
  mapped_file library;
  process_files files;
  int memory;
  DIR *tasks;
  vm_target target; /* after subject_apply() */
} subject;

/* Call subject_close() whatever it returns. */
subject_status subject_open(subject *self, pid_t process);

subject_status subject_apply(subject *self, const vm_blueprint *blueprint);

/* The kernel's id of the thread with this alias or number, or 0. */
pid_t subject_thread_named(subject *self, const char *name);

/* False once the process has ended, or become another program. */
bool subject_lives(const subject *self);

void subject_close(subject *self);

#endif
