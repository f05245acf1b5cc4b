#include "vm/choice.h"

#include "vm/layout.h"

static uint64_t word_at(vm_address address) {
  return load_u64(os_pointer(address), 0);
}

/* Reads the stack in place, since the engine stands still in this call. */
vm_choices vm_caller_choices(predicate_t marker) {
  pl_context_t context;
  PL_get_context(&context, 0);
  const vm_address engine = os_address_of(context.ld);
  const vm_address caller = word_at(word_at(engine + ENGINE_FRAME) + FRAME_PARENT);
  const vm_address choice = word_at(engine + ENGINE_CHOICE);
  if (choice < caller)
    return VM_NO_CHOICE;
  const vm_address owner = choice - CHOICE_AFTER_UNARY_FRAME;
  const bool is_marker =
      owner > caller && word_at(owner + FRAME_PARENT) == caller &&
      word_at(owner + FRAME_DEFINITION) == word_at(os_address_of(marker) + PROCEDURE_DEFINITION);
  return is_marker ? VM_ONLY_MARKER_CHOICE : VM_OTHER_CHOICE;
}
