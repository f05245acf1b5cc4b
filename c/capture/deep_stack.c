#include "capture/deep_stack.h"

#include "os/clock.h"
#include "util/hash.h"

enum {
  BUDGET_SHARE = 25,   /* walks take at most a 25th of the time ... */
  REFRESH_SHARE = 100, /* ... and a 100th while the outer calls seem right */
  SEEN_SLOTS = 2 * MAX_OUTER_CALLS,
  KEPT_REPEATS = 6, /* so that a catch/3 inside another leaves no gap */
};

/* The time that walks may take ahead of the budget. It lets the first walks of a run happen at
 * once. */
#define MAX_OVERDRAFT (10 * MILLISECOND)

uint32_t deep_stack_count(const deep_stack *self) {
  return self->count < MAX_OUTER_CALLS ? self->count : MAX_OUTER_CALLS;
}

static const outer_call *call_at(const deep_stack *self, uint32_t index) {
  return &self->found[(self->count - deep_stack_count(self) + index) % MAX_OUTER_CALLS];
}

bool deep_stack_read(const deep_stack *self, uint32_t index, vm_engine *engine, vm_address limit,
                     vm_frame *callee, vm_frame *caller) {
  const outer_call *const call = call_at(self, index);
  return engine->base + call->callee <= limit &&
         vm_engine_frame(engine, engine->base + call->callee, callee) &&
         callee->parent == engine->base + call->caller &&
         vm_engine_frame(engine, callee->parent, caller) &&
         caller->definition == call->caller_definition;
}

/* True if an outer call has been overwritten, or a recursion that is not among them is running. */
static bool are_stale(const deep_stack *self, vm_engine *engine, vm_address frame) {
  vm_frame running;
  vm_frame callee;
  vm_frame caller;
  bool knows_running = false;
  if (!vm_engine_frame(engine, frame, &running))
    return false;
  for (uint32_t i = 0; i < deep_stack_count(self); i++) {
    const outer_call *const call = call_at(self, i);
    knows_running = knows_running || call->caller_definition == running.definition;
    if (engine->base + call->callee <= frame &&
        !deep_stack_read(self, i, engine, frame, &callee, &caller))
      return true;
  }
  return !knows_running;
}

/* False if the call was seen before. The table forgets when it is crowded. */
static bool is_new(uint64_t seen[SEEN_SLOTS], uint64_t call) {
  uint64_t *const pair = &seen[hash_word(HASH_SEED, call) % (SEEN_SLOTS / 2) * 2];
  if (pair[0] == call || pair[1] == call)
    return false;
  pair[1] = pair[0];
  pair[0] = call;
  return true;
}

static void walk_to_root(deep_stack *self, vm_engine *engine, vm_address at) {
  uint64_t seen[SEEN_SLOTS] = {0};
  vm_frame callee;
  vm_frame caller;
  uint64_t repeats = 0;
  self->count = 0;
  self->walked_offset = at - engine->base;
  self->walked_frames = 1;
  if (!vm_engine_frame(engine, at, &callee))
    return;
  while (callee.parent && vm_engine_frame(engine, callee.parent, &caller)) {
    /* The code of a meta-call is on the stack, at a new address each time. */
    const bool placed = callee.return_address && !caller.meta_call;
    const uint64_t call = (placed ? callee.return_address : callee.definition) ^ caller.definition
                                                                                     << 1;
    repeats = is_new(seen, call) ? 0 : repeats + 1;
    if (repeats <= KEPT_REPEATS)
      self->found[self->count++ % MAX_OUTER_CALLS] =
          (outer_call){at - engine->base, callee.parent - engine->base, caller.definition};
    self->walked_frames += !caller.boundary && !caller.meta_call;
    at = callee.parent;
    callee = caller;
  }
}

void deep_stack_update(deep_stack *self, vm_engine *engine, vm_address frame) {
  const int64_t start = clock_now();
  const int64_t elapsed = start - self->walked_at;
  const int64_t overdraft = self->overdraft - elapsed / BUDGET_SHARE;
  if (overdraft > MAX_OVERDRAFT ||
      (elapsed < REFRESH_SHARE * self->walk_time && !are_stale(self, engine, frame)))
    return;
  /* On the thread's own clock, so that being preempted is not held against the budget. */
  const int64_t before = clock_read(CLOCK_THREAD_CPUTIME_ID);
  walk_to_root(self, engine, frame);
  self->walk_time = clock_read(CLOCK_THREAD_CPUTIME_ID) - before;
  self->walked_at = start;
  self->overdraft = (overdraft > 0 ? overdraft : 0) + self->walk_time;
}

uint64_t deep_stack_depth(const deep_stack *self, const vm_engine *engine, vm_address frame) {
  return self->walked_offset ? self->walked_frames * (frame - engine->base) / self->walked_offset
                             : 0;
}
