/* Runs the signal handler on a stack of its own. The thread's may be nearly full: Prolog recurses
 * in C until it overflows, and recovers on an alternate stack of 8 kB. The handler cannot use that:
 * it is small, and an ending thread frees it while it is enabled. */
#ifndef TICKPROF_OS_SIDE_STACK_H
#define TICKPROF_OS_SIDE_STACK_H

#include "os/signals.h"

/* More than the handlers that can walk a stack at once. A macro, because assembly reads it. */
#define SIDE_STACKS 32

/* Returns what to install in place of `handler`; a process has only one such. It adds nothing to
 * the kernel's frame on the interrupted stack, unless all side stacks are in use or the processor
 * is neither x86-64 nor arm64. */
signal_handler *side_stack_entry(signal_handler *handler);

/* Frees all side stacks in a forked child, which lacks the threads that held them. */
void side_stack_forget(void);

#endif
