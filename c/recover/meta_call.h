/* Tells the goal of a meta-call, from the slots that the handler read and from the callers' code.
 * Not for signal handlers. */
#ifndef TICKPROF_RECOVER_META_CALL_H
#define TICKPROF_RECOVER_META_CALL_H

#include "recover/callee.h"

/* What the last frame of `stack` called, directly or not. The stack is outermost first, with its
 * replaced frames. */
callee_set callee_of(callee_finder *finder, const code_place *stack, uint32_t depth);

#endif
