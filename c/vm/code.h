/* Steps through a copy of a clause's instructions. Not for signal handlers. */
#ifndef TICKPROF_VM_CODE_H
#define TICKPROF_VM_CODE_H

#include "vm/clause.h"
#include "vm/instructions.h"

/* Copying a cursor keeps its position. Positions count words. */
typedef struct {
  uint64_t *code;
  size_t words;
  size_t at, next; /* the current instruction and the one after it */
  const vm_instruction *instruction;
} vm_cursor;

/* Copies the code of the clause that starts there, if it has this vm_clause_tag() before and after.
 * False too for a huge clause. The cursor stands before the first instruction. */
bool vm_code_open(const vm_target *target, vm_address clause_start, uint32_t tag, vm_cursor *self);

void vm_code_close(vm_cursor *self);

/* Moves to the next instruction. False at the end, where `at` equals `words`, and at an instruction
 * that cannot be decoded. */
bool vm_code_advance(const vm_target *target, vm_cursor *self);

#endif
