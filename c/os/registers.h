/* The registers of an interrupted thread. Each processor has a file registers_NAME.c, and
 * registers_generic.c serves the rest. Safe in a signal handler. */
#ifndef TICKPROF_OS_REGISTERS_H
#define TICKPROF_OS_REGISTERS_H

#include <ucontext.h>

#include "os/memory.h"

enum { MAX_REGISTERS = 32 };

typedef struct {
  os_address instruction, stack; /* the two pointers */
  const void *general;           /* a word for each register that may hold a C variable */
  unsigned count;                /* of those; 0 on a processor that has no file */
  unsigned pushed; /* registers that a function may save just under its return address */
} machine_registers;

/* The result points into `context`. */
machine_registers registers_of(const ucontext_t *context);

/* True if the thread was interrupted on its way back from a system call. False if not known. */
bool returns_from_kernel(const ucontext_t *context);

#endif
