#include "vm/choice.h"

#include "vm/in_place.h"
#include "vm/layout.h"

vm_choices vm_caller_choices(predicate_t marker) {
  const vm_address engine = current_engine();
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
