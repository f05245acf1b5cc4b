/* Probes the stack of the calling engine. */

#include "vm/clause.h"
#include "vm/probe_parts.h"

bool probe_frames(vm_target *target, const vm_specimens *known) {
  pl_context_t context;
  if (!PL_get_context(&context, 0))
    return false;
  const vm_address engine = os_address_of(context.ld);
  const vm_address frame = vm_read_word(target, engine + ENGINE_FRAME);
  const vm_address parent = vm_read_word(target, frame + FRAME_PARENT);
  target->layout.engine_magic = vm_read_word(target, engine + ENGINE_MAGIC);
  target->layout.frame_flags =
      FRAME_SIZE / 2 +
      offset_of_int(target, frame + FRAME_SIZE / 2, FRAME_SIZE / 2, FRAME_MAGIC_MASK, FRAME_MAGIC);
  const size_t level = target->layout.frame_flags - FRAME_LEVEL_BEFORE_FLAGS;
  const size_t generation = target->layout.frame_flags - FRAME_GENERATION_BEFORE_FLAGS;
  /* In debug mode, a choice point follows the frame and its arguments. */
  const vm_address last_choice = frame + 4 * (size_t)FRAME_SIZE;
  vm_clause caller;
  return target->layout.engine_magic != 0 &&
         vm_read_word(target, engine + ENGINE_CHOICE) - os_address_of(context.qf) <
             last_choice - os_address_of(context.qf) &&
         vm_read_word(target, engine + ENGINE_QUERY) == os_address_of(context.qf) &&
         vm_read_word(target, engine + ENGINE_STACK_BASE) < parent && parent < frame &&
         frame < vm_read_word(target, engine + ENGINE_STACK_MAX) &&
         vm_read_word(target, frame + FRAME_DEFINITION) == definition_of(target, known->running) &&
         (uint32_t)vm_read_word(target, frame + level) ==
             (uint32_t)vm_read_word(target, parent + level) + 1 &&
         vm_clause_read(target,
                        vm_clause_of(target, vm_read_word(target, parent + FRAME_CLAUSE_REF)),
                        &caller) &&
         vm_read_word(target, frame + generation) >= caller.created &&
         vm_read_word(target, frame + FRAME_RETURN) - caller.start <= caller.size;
}
