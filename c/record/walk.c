#include "record/walk.h"

/* The frames that every sample reads; they bound the handler's time. */
enum { MAX_FRAMES = 512 };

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
  const bool inside = code->reference && offset >= VM_MIN_CODE_SIZE && offset < code->size;
  return (code_place){code->start, inside ? (uint32_t)offset : 0, code->tag};
}

void walk_stack(walker *self, channel *to) {
  log_sample *const sample = &self->message.header.sample;
  *sample = (log_sample){.state = state_of(self->engine.activity)};
  if (self->engine.activity == VM_SHIFT) {
    sample->flags = LOG_SAMPLE_BORROWED;
    return;
  }
  vm_address at = self->engine.leaf;
  vm_address pc = 0;
  vm_frame frame;
  for (int i = 0; i < MAX_FRAMES && at && vm_engine_frame(&self->engine, at, &frame); i++) {
    if (!frame.boundary && !frame.meta_call) {
      add_place(&self->message, place_in(code_of_frame(&self->cache, to, &frame, i == 0), pc));
      sample->depth++;
    }
    pc = frame.return_address;
    at = frame.parent;
  }
  if (at && sample->site_count > 0)
    add_place(&self->message, (code_place){.offset = OFFSET_GAP});
}
