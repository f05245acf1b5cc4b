#include "vm/code.h"

#include <stdlib.h>

/* Each new site decodes its whole clause, so huge ones are left alone. */
enum { MAX_DECODED_SIZE = 256 << 10 };

static bool is_still(const vm_target *target, vm_address clause_start, uint32_t tag,
                     vm_clause *clause) {
  return vm_clause_read(target, clause_start, clause) && vm_clause_tag(clause) == tag;
}

bool vm_code_open(const vm_target *target, vm_address clause_start, uint32_t tag, vm_cursor *self) {
  vm_clause clause;
  if (!is_still(target, clause_start, tag, &clause) || clause.size > MAX_DECODED_SIZE)
    return false;
  const size_t size = clause.size - VM_CLAUSE_CODE;
  *self = (vm_cursor){.code = malloc(size), .words = size / VM_WORD};
  if (self->code && vm_read(target, clause.start + VM_CLAUSE_CODE, self->code, size) &&
      is_still(target, clause_start, tag, &clause))
    return true;
  vm_code_close(self);
  return false;
}

void vm_code_close(vm_cursor *self) {
  free(self->code);
  self->code = NULL;
}

bool vm_code_advance(const vm_target *target, vm_cursor *self) {
  self->at = self->next;
  self->instruction =
      self->at < self->words ? vm_instruction_of(target, self->code[self->at]) : NULL;
  if (!self->instruction || self->instruction->role == VM_BREAK)
    return false;
  self->next +=
      vm_instruction_length(self->instruction, self->code + self->at, self->words - self->at);
  return self->next > self->at;
}
