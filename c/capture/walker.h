/* Turns an engine's stack into a sample. Safe in a signal handler. */
#ifndef TICKPROF_CAPTURE_WALKER_H
#define TICKPROF_CAPTURE_WALKER_H

#include <ucontext.h>

#include "capture/code_cache.h"
#include "capture/deep_stack.h"
#include "capture/goal_slots.h"

/* The working memory for one sample at a time. A zeroed walker is ready. */
typedef struct {
  atomic_flag taken;
  vm_engine engine;
  sample_message message;
  goal_slots goals;
  code_cache cache;
} walker;

/* Fills in the state, depth and places of `self->message` from `self->engine`, which is open.
 * `outer` is that thread's. `context` is NULL unless this is the thread's own signal handler. */
void walk_stack(walker *self, channel *to, deep_stack *outer, const ucontext_t *context);

#endif
