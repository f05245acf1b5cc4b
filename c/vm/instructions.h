/* The VM's instruction set. Once probed, all of it is safe in a signal handler. */
#ifndef TICKPROF_VM_INSTRUCTIONS_H
#define TICKPROF_VM_INSTRUCTIONS_H

#include "os/memory.h"

enum { VM_MAX_INSTRUCTIONS = 255, VM_MAX_OPERANDS = 4, VM_MAX_INSTRUCTION_NAME = 24 };

typedef enum {
  VM_OTHER,
  VM_NECK,    /* ends the head */
  VM_CALL,    /* calls the procedure that is its last operand */
  VM_INLINE,  /* ends a goal that is compiled in place */
  VM_CALL_N,  /* call/N; its operand is N - 1 */
  VM_LEAVE,   /* exits, or makes a last call whose goal ends later */
  VM_JUMP,    /* ends a branch; its operand is the number of words to skip */
  VM_SELECT,  /* chooses a clause */
  VM_FOREIGN, /* calls a C function */
  VM_BREAK,   /* a break-point, which hides the real instruction */
} vm_role;

typedef struct {
  uint64_t opcode;
  char name[VM_MAX_INSTRUCTION_NAME];
  uint32_t number; /* from 1 */
  vm_role role;
  vm_address goal; /* for VM_INLINE, the definition of the goal's predicate */
  uint8_t operands;
  bool sized; /* its last operand is a header word, followed by as many words as that says */
} vm_instruction;

/* NULL if `opcode` is none. */
const vm_instruction *vm_instruction_of(uint64_t opcode);

/* The words of the instruction at `code`, or 0 if it is longer than `available`. */
size_t vm_instruction_length(const vm_instruction *instruction, const uint64_t *code,
                             size_t available);

/* The definition of the goal that the instruction at `code` ends, or 0. */
vm_address vm_instruction_goal(const vm_instruction *instruction, const uint64_t *code);

/* The instruction that is running when the program counter is `pc`, or NULL. A checked read. */
const vm_instruction *vm_instruction_before(vm_address pc);

/* The instruction by which a foreign predicate calls its function, or NULL. A checked read. */
const vm_instruction *vm_foreign_instruction(vm_address definition);

/* Whether a machine address lies in the VM's main loop. */
bool vm_is_interpreter(vm_address address);

/* For probe.c. `first` and `last` are the opcodes of i_enter and i_exit. */
bool vm_probe_instructions(uint64_t first, uint64_t last);

#endif
