#include "vm/position.h"

#include "vm/in_place.h"
#include "vm/layout.h"

static uint32_t level_of(const vm_target *target, vm_address frame) {
  return load_u32(os_pointer(frame), target->layout.frame_flags - FRAME_LEVEL_BEFORE_FLAGS);
}

static vm_position position(const vm_target *target, vm_address engine, vm_address top,
                            vm_address frame, uint32_t level) {
  const uint64_t freed = word_at(engine + target->layout.engine_gc + GC_GLOBAL_FREED);
  return (vm_position){.engine = engine,
                       .height = (int64_t)(top - word_at(engine + ENGINE_GLOBAL_BASE) + freed),
                       .frame = frame - word_at(engine + ENGINE_STACK_BASE),
                       .level = level};
}

vm_position vm_position_now(const vm_target *target) {
  const vm_address engine = current_engine();
  const vm_address own = word_at(engine + ENGINE_FRAME);
  const vm_address parent = word_at(own + FRAME_PARENT);
  const uint32_t level = level_of(target, own) - 1;
  /* As a last call, the foreign predicate has taken the clause's frame. */
  const vm_address frame = parent && level_of(target, parent) == level ? parent : own;
  return position(target, engine, word_at(engine + ENGINE_GLOBAL_TOP), frame, level);
}

bool vm_has_totals(const vm_target *target, uint64_t collections, uint64_t collected) {
  const vm_address gc = current_engine() + target->layout.engine_gc;
  const uint64_t global = vm_read_word(target, gc + GC_GLOBAL_FREED);
  return vm_read_word(target, gc + GC_COLLECTIONS) == collections && global != 0 &&
         global + vm_read_word(target, gc + GC_TRAIL_FREED) == collected;
}

static vm_address next_choice(vm_address engine) {
  return word_at(word_at(engine + ENGINE_CHOICE) + CHOICE_PARENT);
}

vm_choice_owner vm_next_choice_owner(const vm_position *now, vm_address ignored) {
  const vm_address caller = word_at(now->engine + ENGINE_STACK_BASE) + now->frame;
  const vm_address choice = next_choice(now->engine);
  if (choice < caller || !offers_alternative(load_u32(os_pointer(choice), CHOICE_TYPE)))
    return VM_CHOICE_OLDER;
  const vm_address frame = word_at(choice + CHOICE_FRAME);
  if (frame == caller)
    return VM_CHOICE_OF_CALLER;
  return word_at(frame + FRAME_DEFINITION) == ignored ? VM_CHOICE_OLDER : VM_CHOICE_OF_CALLEE;
}

vm_position vm_position_at_next_choice(const vm_target *target) {
  const vm_address engine = current_engine();
  const vm_address choice = next_choice(engine);
  const vm_address frame = word_at(choice + CHOICE_FRAME);
  const vm_address top = word_at(choice + CHOICE_GLOBAL_TOP);
  const vm_address frozen = word_at(engine + ENGINE_FROZEN_TOP);
  return position(target, engine, top > frozen ? top : frozen, frame, level_of(target, frame));
}
