/* What the kernel says about another process. */
#ifndef TICKPROF_OS_PROCESS_H
#define TICKPROF_OS_PROCESS_H

#include <limits.h>

#include "os/memory.h"

typedef struct {
  os_address base;
  char path[PATH_MAX]; /* as that process sees it */
  bool deleted;
} mapped_file;

/* Finds the first mapped file whose name begins with `prefix`. Returns 0, ENOEXEC if there is none,
 * or another error number. */
int process_find_file(pid_t process, const char *prefix, mapped_file *found);

/* Opens the process's memory, which takes the right to trace it. -1 with errno set on failure. */
int process_open_memory(pid_t process);

/* False once the process has ended or called exec(), even if another has got its id. */
bool process_memory_lives(int memory, os_address mapped);

#endif
