#include "vm/position.h"

#include "vm/layout.h"

/* The global stack is never cut back below its frozen part. */
enum { ENGINE_FROZEN_TOP = 48 };

/* The collector's totals, from the signal mask that it saves. */
enum { TOTAL_COLLECTIONS = 560, TOTAL_GLOBAL_FREED = 568, TOTAL_TRAIL_FREED = 576 };

/* A choice point. Only a jump and a clause, the first two kinds, offer an alternative. */
enum { KIND_AT = 0, GLOBAL_TOP_AT = 24, FRAME_AT = 40, LAST_ALTERNATIVE = 1 };

static uint64_t word_at(vm_address address) {
  return load_u64(os_pointer(address), 0);
}

static vm_address own_engine(void) {
  pl_context_t context;
  PL_get_context(&context, 0);
  return os_address_of(context.ld);
}

static uint32_t level_of(const vm_target *target, vm_address frame) {
  return load_u32(os_pointer(frame), target->layout.frame_flags - FRAME_LEVEL_BEFORE_FLAGS);
}

static vm_position position(const vm_target *target, vm_address engine, vm_address top,
                            vm_address frame, uint32_t level) {
  const uint64_t freed = word_at(engine + target->layout.engine_gc + TOTAL_GLOBAL_FREED);
  return (vm_position){.engine = engine,
                       .height = (int64_t)(top - word_at(engine + ENGINE_GLOBAL_BASE) + freed),
                       .frame = frame - word_at(engine + ENGINE_STACK_BASE),
                       .level = level};
}

vm_position vm_position_now(const vm_target *target) {
  const vm_address engine = own_engine();
  const vm_address own = word_at(engine + ENGINE_FRAME);
  const vm_address parent = word_at(own + FRAME_PARENT);
  const uint32_t level = level_of(target, own) - 1;
  /* As a last call, the foreign predicate has taken the clause's frame. */
  const vm_address frame = parent && level_of(target, parent) == level ? parent : own;
  return position(target, engine, word_at(engine + ENGINE_GLOBAL_TOP), frame, level);
}

bool vm_has_totals(const vm_target *target, uint64_t collections, uint64_t collected) {
  const vm_address gc = own_engine() + target->layout.engine_gc;
  const uint64_t global = vm_read_word(target, gc + TOTAL_GLOBAL_FREED);
  return vm_read_word(target, gc + TOTAL_COLLECTIONS) == collections && global != 0 &&
         global + vm_read_word(target, gc + TOTAL_TRAIL_FREED) == collected;
}

static vm_address next_choice(vm_address engine) {
  return word_at(word_at(engine + ENGINE_CHOICE) + CHOICE_PARENT);
}

vm_choice_owner vm_next_choice_owner(const vm_position *now, vm_address ignored) {
  const vm_address caller = word_at(now->engine + ENGINE_STACK_BASE) + now->frame;
  const vm_address choice = next_choice(now->engine);
  if (choice < caller || load_u32(os_pointer(choice), KIND_AT) > LAST_ALTERNATIVE)
    return VM_CHOICE_OLDER;
  const vm_address frame = word_at(choice + FRAME_AT);
  if (frame == caller)
    return VM_CHOICE_OF_CALLER;
  return word_at(frame + FRAME_DEFINITION) == ignored ? VM_CHOICE_OLDER : VM_CHOICE_OF_CALLEE;
}

vm_position vm_position_at_next_choice(const vm_target *target) {
  const vm_address engine = own_engine();
  const vm_address choice = next_choice(engine);
  const vm_address frame = word_at(choice + FRAME_AT);
  const vm_address top = word_at(choice + GLOBAL_TOP_AT);
  const vm_address frozen = word_at(engine + ENGINE_FROZEN_TOP);
  return position(target, engine, top > frozen ? top : frozen, frame, level_of(target, frame));
}
