#include "capture/deep_stack.h"

#include "os/clock.h"
#include "util/hash.h"

enum {
  BUDGET_SHARE = 25,   /* walks take at most a 25th of the time ... */
  REFRESH_SHARE = 100, /* ... and a 100th while the landmarks seem right */
  SEEN_SLOTS = 2 * MAX_LANDMARKS,
  KEPT_REPEATS = 6, /* so that a catch/3 inside another leaves no gap */
};

/* Lets the first walks of a run happen at once. */
#define MAX_OVERDRAFT (10 * MILLISECOND)

uint32_t landmarks_count(const landmarks *self) {
  return self->count < MAX_LANDMARKS ? self->count : MAX_LANDMARKS;
}

static const landmark *landmark_at(const landmarks *self, uint32_t index) {
  return &self->found[(self->count - landmarks_count(self) + index) % MAX_LANDMARKS];
}

bool landmarks_read(const landmarks *self, uint32_t index, vm_engine *engine, vm_address limit,
                    vm_frame *callee, vm_frame *caller) {
  const landmark *const mark = landmark_at(self, index);
  return engine->base + mark->callee <= limit &&
         vm_engine_frame(engine, engine->base + mark->callee, callee) &&
         callee->parent == engine->base + mark->caller &&
         vm_engine_frame(engine, callee->parent, caller) &&
         caller->definition == mark->caller_definition;
}

/* They are stale if one has been overwritten, or if a recursion that they do not know is running.
 */
static bool are_stale(const landmarks *self, vm_engine *engine, vm_address frame) {
  vm_frame running;
  vm_frame callee;
  vm_frame caller;
  bool knows_running = false;
  if (!vm_engine_frame(engine, frame, &running))
    return false;
  for (uint32_t i = 0; i < landmarks_count(self); i++) {
    const landmark *const mark = landmark_at(self, i);
    knows_running = knows_running || mark->caller_definition == running.definition;
    if (engine->base + mark->callee <= frame &&
        !landmarks_read(self, i, engine, frame, &callee, &caller))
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

static void walk_to_root(landmarks *self, vm_engine *engine, vm_address at) {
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
      self->found[self->count++ % MAX_LANDMARKS] =
          (landmark){at - engine->base, callee.parent - engine->base, caller.definition};
    self->walked_frames += !caller.boundary && !caller.meta_call;
    at = callee.parent;
    callee = caller;
  }
}

void landmarks_update(landmarks *self, vm_engine *engine, vm_address frame) {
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

uint64_t landmarks_depth(const landmarks *self, const vm_engine *engine, vm_address frame) {
  return self->walked_offset ? self->walked_frames * (frame - engine->base) / self->walked_offset
                             : 0;
}
