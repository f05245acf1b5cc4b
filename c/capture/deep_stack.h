/* The outer frames of a stack that is too deep to walk at every sample. Safe in a signal handler.
 *
 * A deep stack is mostly recursion. An occasional full walk notes where each call is first seen,
 * and the samples after it visit only those frames, if they are still there. */
#ifndef TICKPROF_CAPTURE_DEEP_STACK_H
#define TICKPROF_CAPTURE_DEEP_STACK_H

#include <stdatomic.h>

#include "vm/engine.h"

enum { MAX_LANDMARKS = 256 };

/* Frames are kept as offsets from the stack's base, which moves. */
typedef struct {
  uint64_t callee, caller;
  vm_address caller_definition;
} landmark;

/* One thread's. Zeroed, it has none. */
typedef struct {
  atomic_flag taken;
  uint32_t count; /* of those found; beyond MAX_LANDMARKS the innermost are overwritten */
  landmark found[MAX_LANDMARKS];
  uint64_t walked_offset, walked_frames; /* where the last walk began, and what it passed */
  int64_t walked_at, walk_time;
  int64_t overdraft; /* time spent on walks that the budget has not yet covered */
} landmarks;

/* Walks from `frame` to the root, if the landmarks need it and the budget allows. */
void landmarks_update(landmarks *self, vm_engine *engine, vm_address frame);

uint32_t landmarks_count(const landmarks *self);

/* Reads the frames of a landmark, counted from the innermost. False if they are gone, or if the
 * callee lies above `limit`. */
bool landmarks_read(const landmarks *self, uint32_t index, vm_engine *engine, vm_address limit,
                    vm_frame *callee, vm_frame *caller);

/* An estimate of the frames from `frame` to the root. */
uint64_t landmarks_depth(const landmarks *self, const vm_engine *engine, vm_address frame);

#endif
