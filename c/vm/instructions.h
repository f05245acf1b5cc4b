/* The VM's instruction set. Once probed, all of it is safe in a signal handler. */
#ifndef TICKPROF_VM_INSTRUCTIONS_H
#define TICKPROF_VM_INSTRUCTIONS_H

#include "vm/target.h"

/* NULL if `opcode` is none. */
const vm_instruction *vm_instruction_of(const vm_target *target, uint64_t opcode);

/* The words of the instruction at `code`, or 0 if it is longer than `available`. */
size_t vm_instruction_length(const vm_instruction *instruction, const uint64_t *code,
                             size_t available);

/* The definition of the goal that the instruction at `code` ends, or 0. */
vm_address vm_instruction_goal(const vm_target *target, const vm_instruction *instruction,
                               const uint64_t *code);

/* The instruction that is running when the program counter is `pc`, or NULL. A checked read. */
const vm_instruction *vm_instruction_before(const vm_target *target, vm_address pc);

/* The same, with the procedure that it calls, or 0. */
const vm_instruction *vm_call_before(const vm_target *target, vm_address pc, vm_address *procedure);

/* The instruction by which a foreign predicate calls its function, or NULL. A checked read. */
const vm_instruction *vm_foreign_instruction(const vm_target *target, vm_address definition);

/* Whether a machine address lies in the VM's main loop. */
bool vm_is_interpreter(const vm_target *target, vm_address address);

#endif
