/* The registers of an interrupted thread. Each processor has a file registers_NAME.c, and
 * registers_generic.c serves the rest. Safe in a signal handler. */
#ifndef TICKPROF_OS_REGISTERS_H
#define TICKPROF_OS_REGISTERS_H

#include <sys/user.h>
#include <ucontext.h>

#include "os/memory.h"

enum { MAX_REGISTERS = 32, MAX_STACK_SLOTS = 32 }; /* no processor's file gives more */

typedef struct {
  os_address instruction, stack; /* the two pointers */
  const void *general;           /* a word for each register that may hold a C variable */
  unsigned count;                /* of those; 0 on a processor that has no file */
  unsigned slots;  /* words at the top of the stack that may hold a function's busiest variables */
  unsigned pushed; /* registers that a function may save next to its return address */
  /* A call leaves its return address in `link`, not on the stack. A function that calls another
   * first saves `frame` and `link` in a record, and points `frame` at that. */
  bool has_link;
  os_address link, frame;
  bool is_own; /* the stack is the calling thread's, so it can be read in place */
} machine_registers;

/* The result points into `context`. */
machine_registers registers_of(const ucontext_t *context);

/* The code that a saved return address names. Some processors sign it in its upper bits. */
os_address unsigned_return_address(uint64_t saved);

/* True if the thread was interrupted on its way back from a system call. False if not known. */
bool returns_from_kernel(const ucontext_t *context);

/* As ptrace() gives them. */
typedef struct user_regs_struct traced_registers;

/* The result points into `traced`. */
machine_registers registers_of_traced(const traced_registers *traced);

bool traced_is_in_kernel(pid_t tid, const traced_registers *traced);

/* False on a processor that has no file of its own here. */
static inline bool registers_are_known(void) {
  return registers_of(&(ucontext_t){0}).count > 0;
}

#endif
