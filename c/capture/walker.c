#include "capture/walker.h"

#include <string.h>

#include "capture/sample_labels.h"
#include "vm/program_counter.h"

/* The frames that every sample reads; they bound the handler's time. */
enum { MAX_FRAMES = 256 };

_Static_assert(MAX_FRAMES + 2 * MAX_OUTER_CALLS + 1 + MAX_OPEN_CALLS + VM_MAX_INPUTS <= MAX_PLACES,
               "the longest sample fits");

static log_state state_of(vm_activity activity) {
  static const log_state states[] = {
      [VM_RUNNING] = LOG_STATE_RUNNING, [VM_GC] = LOG_STATE_GC,
      [VM_SHIFT] = LOG_STATE_SHIFT,     [VM_CLAUSE_GC] = LOG_STATE_CLAUSE_GC,
      [VM_ATOM_GC] = LOG_STATE_ATOM_GC, [VM_IN_HOST] = LOG_STATE_HOST,
  };
  return states[activity];
}

/* Two frames of a direct recursion say all that a million do. */
static void add_place(sample_message *message, code_place place) {
  uint32_t *const count = &message->header.sample.site_count;
  if (*count >= 2 && is_same_place(&message->places[*count - 1], &place) &&
      is_same_place(&message->places[*count - 2], &place))
    message->places[*count - 1].flags |= PLACE_REPEATED;
  else
    message->places[(*count)++] = place;
}

/* `pc` points just past the instruction that is running. */
static code_place place_in(const known_code *code, const vm_frame *frame, vm_address pc) {
  if (!code)
    return (code_place){.generation = frame->generation};
  const uint64_t offset = pc - VM_WORD - code->start;
  const bool inside = code->reference && offset >= VM_CLAUSE_CODE && offset < code->size;
  return (code_place){.start = code->start,
                      .offset = inside ? (uint32_t)offset : 0,
                      .tag = code->tag,
                      .functor = code->functor,
                      .generation = frame->generation,
                      .kind = PLACE_CODE,
                      .flags = code->reference ? PLACE_HAS_CLAUSE : 0};
}

static code_place *last_place(walker *self) {
  const uint32_t count = self->message.header.sample.site_count;
  return count > 0 ? &self->message.places[count - 1] : NULL;
}

static void add_gap(walker *self) {
  goal_slots_restart(&self->goals);
  add_place(&self->message, (code_place){.kind = PLACE_GAP});
}

/* A meta-call has no clause worth naming, but its code says which goal is running, even if that
 * has since made a last call. */
static code_place meta_call_place(walker *self, channel *to, const vm_frame *frame, vm_address pc) {
  const vm_meta_goal called = vm_engine_called(&self->engine, frame, pc);
  const known_code *const goal = called.procedure
                                     ? code_of_procedure(self->engine.target, &self->cache, to,
                                                         called.procedure, frame->generation)
                                     : NULL;
  code_place place = place_in(goal, frame, 0);
  place.kind = PLACE_META_CALL;
  place.ordinal = called.ordinal;
  place.occurrences = called.occurrences;
  return place;
}

/* The running frame's program counter, or 0 while a foreign predicate is in its function. */
static vm_address leaf_pc(walker *self, const known_code *code,
                          const machine_registers *registers) {
  const vm_address saved = vm_engine_saved_pc(&self->engine);
  if (saved)
    return code && code->foreign ? 0 : saved;
  return code && registers ? vm_interrupted_pc(self->engine.target, registers, code->start,
                                               code->reference ? code->size : 0)
                           : 0;
}

static void add_leaf(walker *self, channel *to, const vm_frame *frame,
                     const machine_registers *registers) {
  const known_code *const code = code_of_frame(self->engine.target, &self->cache, to, frame, true);
  vm_address pc = leaf_pc(self, code, registers);
  const vm_address next = frame->meta_call ? vm_engine_next_return(&self->engine, frame, pc) : 0;
  if (next) {
    add_place(&self->message, meta_call_place(self, to, frame, next));
    return;
  }
  if (code && pc == code->start + VM_CLAUSE_CODE)
    pc += VM_WORD; /* the clause has been chosen, and its first instruction is next */
  code_place place = place_in(code, frame, pc);
  const bool in_function = code && code->foreign && vm_engine_saved_pc(&self->engine);
  if (!in_function && !frame->meta_call)
    place.flags |= PLACE_UNSETTLED;
  self->message.header.stray_pc = place.offset ? 0 : pc;
  self->message.header.lookup = lookup_read(&self->lookups, &self->engine,
                                            (lookup_leaf){frame, code, place.offset, registers});
  add_place(&self->message, place);
}

/* True while the program counter is at the call that made the leaf: the VM is building that frame,
 * or is done with it. */
static bool is_at_own_call(const walker *self, const vm_frame *leaf) {
  const vm_address pc = self->message.header.stray_pc;
  return pc && !leaf->clause_reference && leaf->return_address - pc <= VM_WORD;
}

/* A caller with no clause is loading the predicate that it has departed to. */
static code_place caller_place(walker *self, channel *to, const vm_frame *frame, vm_address pc) {
  const known_code *const code = code_of_frame(self->engine.target, &self->cache, to, frame, false);
  code_place place = place_in(code, frame, pc);
  if (code && !code->reference && !code->foreign)
    place.flags |= PLACE_UNSETTLED;
  return place;
}

static void add_caller(walker *self, channel *to, const vm_frame *frame, const vm_frame *callee) {
  code_place place = frame->boundary    ? (code_place){.kind = PLACE_QUERY}
                     : frame->meta_call ? meta_call_place(self, to, frame, callee->return_address)
                                        : caller_place(self, to, frame, callee->return_address);
  const uint32_t replaced =
      callee->boundary || callee->meta_call ? 0 : callee->level - frame->level - 1;
  place.replaced = replaced < MAX_REPLACED ? (uint16_t)replaced : MAX_REPLACED;
  place.flags |= frame->in_reset ? PLACE_IN_RESET : 0;
  const code_place *const inner = last_place(self);
  goal_slots_read(&self->goals, &self->engine, frame, callee,
                  inner && (inner->flags & PLACE_UNSETTLED), &place);
  add_place(&self->message, place);
}

/* Only a direct recursion may stand for frames that are skipped: two frames of catch/3, say, have
 * different goals. It goes on beyond the stack's first gap, so that it keeps its caller. */
static void skip_frames(walker *self, bool recurs, bool has_gap) {
  const code_place inner = *last_place(self);
  goal_slots_restart(&self->goals);
  if (!recurs || !has_gap)
    add_gap(self);
  if (recurs && !has_gap)
    add_place(&self->message, inner);
  if (recurs)
    last_place(self)->flags |= PLACE_REPEATED;
}

/* `last` is the outermost frame that was added, and `above` its parent. */
static void add_outer_frames(walker *self, channel *to, deep_stack *outer, vm_address last,
                             vm_address above) {
  if (atomic_flag_test_and_set(&outer->taken)) {
    add_gap(self);
    return;
  }
  deep_stack_update(outer, &self->engine, last);
  const uint64_t depth = self->message.header.sample.depth + deep_stack_depth(outer);
  self->message.header.sample.depth = depth < UINT32_MAX ? (uint32_t)depth : UINT32_MAX;
  vm_address recursive = 0; /* the definition of the frame added last, if it called itself */
  bool has_gap = false;
  vm_frame callee;
  vm_frame caller;
  for (uint32_t passed = 0; deep_stack_next(outer, &self->engine, &passed, &callee, &caller);) {
    if (callee.parent != above) {
      skip_frames(self, recursive == callee.definition, has_gap);
      has_gap = true;
    }
    add_caller(self, to, &caller, &callee);
    above = caller.parent;
    recursive = caller.definition == callee.definition ? caller.definition : 0;
  }
  if (above)
    add_gap(self); /* the walk has not reached the root yet */
  atomic_flag_clear(&outer->taken);
}

/* A shift copies the stack and then frees it, so its later samples may find no frames. They borrow
 * those of an earlier sample of the same shift, and never those of other code. A sample from
 * outside may yet be dropped, so it lends nothing. */
static bool borrows_from_shift(const walker *self, walk_history *history, bool has_frames,
                               const machine_registers *registers) {
  if (self->engine.activity != VM_SHIFT)
    history->shifting = 0;
  else if (has_frames)
    history->shifting = registers ? self->engine.max : 0;
  else
    return history->shifting == self->engine.max;
  return false;
}

static void walk_frames(walker *self, channel *to, walk_history *history,
                        const machine_registers *registers) {
  self->message.header = (sample_header){.sample.state = state_of(self->engine.activity)};
  log_sample *const sample = &self->message.header.sample;
  goal_slots_restart(&self->goals);
  vm_address at = self->engine.leaf;
  vm_frame frame;
  const bool has_frames = vm_engine_frame(&self->engine, at, &frame);
  if (borrows_from_shift(self, history, has_frames, registers))
    sample->flags = LOG_SAMPLE_BORROWED;
  if (!has_frames)
    return;
  if (!frame.boundary)
    add_leaf(self, to, &frame, registers);
  open_choices_pass(&self->choices, &self->message, at, &frame);
  evidence_pass(&self->evidence, at, &frame);
  sample->depth = 1;
  for (int i = 1; frame.parent; i++) {
    const vm_frame callee = frame;
    if (i == MAX_FRAMES) {
      add_outer_frames(self, to, &history->outer, at, callee.parent);
      open_choices_give_up(&self->choices);
      return;
    }
    at = callee.parent;
    if (!vm_engine_frame(&self->engine, at, &frame)) {
      add_gap(self);
      return;
    }
    if (i == 1 && !frame.boundary && is_at_own_call(self, &callee))
      self->message.header =
          (sample_header){.sample = {.state = sample->state, .depth = frame.meta_call}};
    add_caller(self, to, &frame, &callee);
    open_choices_pass(&self->choices, &self->message, at, &frame);
    evidence_pass(&self->evidence, at, &frame);
    sample->depth += !frame.boundary && !frame.meta_call;
  }
}

static void add_inputs(walker *self) {
  sample_header *const header = &self->message.header;
  vm_inputs_update(self->engine.target, self->engine.reading, &self->inputs);
  memcpy((char *)&self->message + sample_size(header), self->inputs.at,
         self->inputs.count * sizeof(vm_input));
  header->input_count = self->inputs.count;
}

void walk_stack(walker *self, channel *to, walk_history *history,
                const machine_registers *registers, bool is_computing) {
  open_choices_begin(&self->choices, &self->engine, &self->cache, to);
  evidence_begin(&self->evidence, is_computing ? &history->evidence : NULL, &self->engine);
  walk_frames(self, to, history, registers);
  evidence_end(&self->evidence, &self->engine, &self->cache, to, registers, &self->message.header);
  open_choices_end(&self->choices, &self->message);
  self->message.header.choices.pile = choice_census_update(&history->census, &self->choices);
  add_inputs(self);
  sample_labels_read(&self->engine, &self->message.header);
  self->message.header.stacks = self->engine.stacks;
}
