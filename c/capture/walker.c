#include "capture/walker.h"

#include "vm/program_counter.h"

/* The frames that every sample reads; they bound the handler's time. */
enum { MAX_FRAMES = 256 };

_Static_assert(MAX_FRAMES + 2 * MAX_OUTER_CALLS + 1 <= MAX_PLACES, "the longest sample fits");

static log_state state_of(vm_activity activity) {
  static const log_state states[] = {
      [VM_RUNNING] = LOG_STATE_RUNNING, [VM_GC] = LOG_STATE_GC,
      [VM_SHIFT] = LOG_STATE_SHIFT,     [VM_CLAUSE_GC] = LOG_STATE_CLAUSE_GC,
      [VM_ATOM_GC] = LOG_STATE_ATOM_GC,
  };
  return states[activity];
}

static bool same_place(code_place a, code_place b) {
  return a.start == b.start && a.offset == b.offset && a.tag == b.tag;
}

/* Two frames of a direct recursion say all that a million do. */
static void add_place(sample_message *message, code_place place) {
  uint32_t *const count = &message->header.sample.site_count;
  if (*count >= 2 && same_place(message->places[*count - 1], place) &&
      same_place(message->places[*count - 2], place))
    return;
  message->places[(*count)++] = place;
}

/* `pc` points just past the instruction that is running. */
static code_place place_in(const known_code *code, vm_address pc) {
  if (!code)
    return (code_place){0};
  const uint64_t offset = pc - VM_WORD - code->start;
  const bool inside = code->reference && offset >= VM_CLAUSE_CODE && offset < code->size;
  return (code_place){code->start, inside ? (uint32_t)offset : 0, code->tag};
}

static void add_gap(walker *self) {
  add_place(&self->message, (code_place){.offset = OFFSET_GAP});
}

static void add_leaf(walker *self, channel *to, const vm_frame *frame, const ucontext_t *context) {
  const known_code *const code = code_of_frame(self->engine.target, &self->cache, to, frame, true);
  vm_address pc = 0;
  if (code && !code->foreign) {
    pc = vm_engine_saved_pc(&self->engine);
    if (!pc && context)
      pc = vm_interrupted_pc(self->engine.target, context, code->start,
                             code->reference ? code->size : 0);
  }
  const code_place place = place_in(code, pc);
  self->message.header.stray_pc = place.offset ? 0 : pc;
  add_place(&self->message, place);
}

/* A meta-call has no clause worth naming, but its code says which goal is running, even if that
 * has since made a last call. */
static void add_caller(walker *self, channel *to, const vm_frame *frame, vm_address pc) {
  if (frame->meta_call) {
    const vm_address procedure = vm_engine_called(&self->engine, pc);
    const known_code *const goal = procedure ? code_of_procedure(self->engine.target, &self->cache,
                                                                 to, procedure, frame->generation)
                                             : NULL;
    if (goal)
      add_place(&self->message, (code_place){goal->start, OFFSET_CALLED, goal->tag});
  } else if (!frame->boundary) {
    add_place(&self->message,
              place_in(code_of_frame(self->engine.target, &self->cache, to, frame, false), pc));
  }
}

/* `last` is the outermost frame that was added. */
static void add_outer_frames(walker *self, channel *to, deep_stack *outer, vm_address last) {
  add_gap(self);
  if (atomic_flag_test_and_set(&outer->taken))
    return;
  deep_stack_update(outer, &self->engine, last);
  const uint64_t depth =
      self->message.header.sample.depth + deep_stack_depth(outer, &self->engine, last);
  self->message.header.sample.depth = depth < UINT32_MAX ? (uint32_t)depth : UINT32_MAX;
  vm_address below = 0; /* the definition of the frame that was added last */
  for (uint32_t i = 0; i < deep_stack_count(outer); i++) {
    vm_frame callee;
    vm_frame caller;
    if (!deep_stack_read(outer, i, &self->engine, last, &callee, &caller))
      continue;
    if (below && below != callee.definition)
      add_gap(self);
    add_caller(self, to, &caller, callee.return_address);
    below = caller.definition;
    last = callee.parent;
  }
  atomic_flag_clear(&outer->taken);
}

void walk_stack(walker *self, channel *to, deep_stack *outer, const ucontext_t *context) {
  self->message.header = (sample_header){.sample.state = state_of(self->engine.activity)};
  log_sample *const sample = &self->message.header.sample;
  if (self->engine.activity == VM_SHIFT) {
    sample->flags = LOG_SAMPLE_BORROWED;
    return;
  }
  vm_address at = self->engine.leaf;
  vm_frame frame;
  if (!vm_engine_frame(&self->engine, at, &frame))
    return;
  if (!frame.boundary)
    add_leaf(self, to, &frame, context);
  sample->depth = 1;
  for (int i = 1; frame.parent; i++) {
    const vm_frame callee = frame;
    if (i == MAX_FRAMES) {
      add_outer_frames(self, to, outer, at);
      return;
    }
    at = callee.parent;
    if (!vm_engine_frame(&self->engine, at, &frame)) {
      add_gap(self);
      return;
    }
    add_caller(self, to, &frame, callee.return_address);
    sample->depth += !frame.boundary && !frame.meta_call;
  }
}
