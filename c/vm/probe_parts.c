#include "vm/probe_parts.h"

#include <string.h>

#include "vm/names.h"

vm_address definition_of(const vm_target *target, predicate_t predicate) {
  return vm_procedure_definition(target, os_address_of(predicate));
}

vm_address system_definition(const vm_target *target, const char *name, int arity) {
  return definition_of(target, PL_predicate(name, arity, "system"));
}

size_t offset_of_word(const vm_target *target, vm_address object, size_t size, uint64_t word) {
  for (size_t at = VM_WORD; at < size; at += VM_WORD)
    if (vm_read_word(target, object + at) == word)
      return at;
  return NOT_FOUND;
}

size_t offset_of_int(const vm_target *target, vm_address object, size_t size, uint32_t mask,
                     uint32_t value) {
  for (size_t at = sizeof value; at < size; at += sizeof value)
    if (((uint32_t)vm_read_word(target, object + at) & mask) == value)
      return at;
  return NOT_FOUND;
}

bool is_text(const vm_target *target, vm_address text, const char *expected) {
  char copy[32];
  const size_t size = strlen(expected) + 1;
  return size <= sizeof copy && vm_read(target, text, copy, size) &&
         memcmp(copy, expected, size) == 0;
}

vm_address first_clause(const vm_target *target, vm_address definition, size_t offset) {
  return vm_read_word(target, vm_read_word(target, definition + offset) + CLAUSE_REF_CLAUSE);
}

vm_address inside_prolog(void) {
  return os_address_of(_PL_atoms());
}
