#include "vm/choice.h"

#include "vm/layout.h"

static uint64_t word_at(vm_address address) {
  return load_u64(os_pointer(address), 0);
}

/* The engine stands still in this call, so its stack is read in place. */
vm_choices vm_caller_choices(predicate_t marker) {
  pl_context_t context;
  PL_get_context(&context, 0);
  const vm_address engine = os_address_of(context.ld);
  const vm_address caller = word_at(word_at(engine + ENGINE_FRAME) + FRAME_PARENT);
  const vm_address choice = word_at(engine + ENGINE_CHOICE);
  if (choice < caller)
    return VM_NO_CHOICE;
  /* A foreign predicate's choice point follows its frame and arguments. */
  const vm_address owner = choice - FRAME_SIZE - VM_WORD;
  const bool is_marker =
      owner > caller && word_at(owner + FRAME_PARENT) == caller &&
      word_at(owner + FRAME_DEFINITION) == word_at(os_address_of(marker) + PROCEDURE_DEFINITION);
  return is_marker ? VM_ONLY_MARKER_CHOICE : VM_OTHER_CHOICE;
}
