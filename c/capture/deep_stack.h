/* The outer frames of a stack that is too deep to walk at every sample. Safe in a signal handler.
 *
 * A deep stack is mostly recursion. An occasional full walk notes where each call is first seen,
 * and the samples after it read only those frames, if they are still there. */
#ifndef TICKPROF_CAPTURE_DEEP_STACK_H
#define TICKPROF_CAPTURE_DEEP_STACK_H

#include <stdatomic.h>

#include "vm/engine.h"

enum { MAX_OUTER_CALLS = 256 };

/* Frames are kept as offsets from the stack's base, which moves. */
typedef struct {
  uint64_t callee, caller;
  vm_address caller_definition;
} outer_call;

/* One thread's. Zeroed, it has none. */
typedef struct {
  atomic_flag taken;
  uint32_t count; /* of those found; beyond MAX_OUTER_CALLS the innermost are overwritten */
  outer_call found[MAX_OUTER_CALLS];
  uint64_t walked_offset, walked_frames; /* where the last walk began, and what it passed */
  int64_t walked_at, walk_time;
  int64_t overdraft; /* time spent on walks that the budget has not yet covered */
} deep_stack;

/* Walks from `frame` to the root, if the outer calls need it and the budget allows. */
void deep_stack_update(deep_stack *self, vm_engine *engine, vm_address frame);

uint32_t deep_stack_count(const deep_stack *self);

/* Reads the frames of a outer_call, counted from the innermost. False if they are gone, or if the
 * callee lies above `limit`. */
bool deep_stack_read(const deep_stack *self, uint32_t index, vm_engine *engine, vm_address limit,
                     vm_frame *callee, vm_frame *caller);

/* An estimate of the frames from `frame` to the root. */
uint64_t deep_stack_depth(const deep_stack *self, const vm_engine *engine, vm_address frame);

#endif
