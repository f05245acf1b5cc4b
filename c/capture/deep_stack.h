/* The outer frames of a stack that is too deep to walk at every sample. Safe in a signal handler.
 *
 * A sample walks only until it meets a frame that an earlier one has noted, and leaps over a
 * regular recursion. If its allowance of work runs out first, the next sample goes on from there.
 */
#ifndef TICKPROF_CAPTURE_DEEP_STACK_H
#define TICKPROF_CAPTURE_DEEP_STACK_H

#include <stdatomic.h>

#include "capture/known_frames.h"
#include "vm/engine.h"

/* Work is counted in reads of a frame that lies next to the last one, which take 10 to 30 ns. */
enum {
  DEEP_WALK_WORK = 18000,  /* for each sample's walking */
  DEEP_CHECK_WORK = 10000, /* for checking the frames that it shows, which it may do twice */
  DEEP_WINDOW_WORK = 400,  /* a checked read */
};

/* One thread's. Zeroed, it is ready. */
typedef struct {
  atomic_flag taken;
  known_frames known;
} deep_stack;

/* Finds the calls to show from `frame` outward. All of them are on its way to the root. */
void deep_stack_update(deep_stack *self, vm_engine *engine, vm_address frame);

/* Reads the next of those calls, from the inside out. `*passed` starts at 0. */
bool deep_stack_next(const deep_stack *self, vm_engine *engine, uint32_t *passed, vm_frame *callee,
                     vm_frame *caller);

/* The callers of that frame. Those that no walk has passed yet are estimated. */
uint64_t deep_stack_depth(const deep_stack *self);

#endif
