#include "vm/instructions.h"

#include "vm/layout.h"
#include "vm/names.h"

/* A binary search with no branch to mispredict: the writer decodes many thousands of words. */
const vm_instruction *vm_instruction_of(const vm_target *target, uint64_t opcode) {
  const vm_instruction *first = target->instructions.all;
  for (size_t count = target->instructions.count; count > 1; count -= count / 2)
    first += first[count / 2].opcode <= opcode ? count / 2 : 0;
  return target->instructions.count > 0 && first->opcode == opcode ? first : NULL;
}

size_t vm_instruction_length(const vm_instruction *instruction, const uint64_t *code,
                             size_t available) {
  size_t length = 1U + instruction->operands;
  if (length <= available && instruction->sized)
    length += code[instruction->operands] >> INDIRECT_SIZE_SHIFT;
  return length <= available ? length : 0;
}

vm_address vm_instruction_goal(const vm_target *target, const vm_instruction *instruction,
                               const uint64_t *code) {
  if (instruction->role == VM_CALL)
    return vm_procedure_definition(target, code[instruction->operands]);
  if (instruction->role == VM_CALL_N)
    return code[1] < VM_MAX_CALL_ARITY ? target->instructions.call_definitions[code[1] + 1] : 0;
  return instruction->goal;
}

/* No operand looks like an opcode, which is an address in the interpreter. */
const vm_instruction *vm_call_before(const vm_target *target, vm_address pc,
                                     vm_address *procedure) {
  uint64_t code[VM_MAX_OPERANDS];
  *procedure = 0;
  if (pc % VM_WORD != 0 || !vm_read(target, pc - sizeof code, code, sizeof code))
    return NULL;
  for (size_t back = 1; back <= VM_MAX_OPERANDS; back++) {
    const vm_instruction *const found = vm_instruction_of(target, code[VM_MAX_OPERANDS - back]);
    if (!found)
      continue;
    if (back > 1U + found->operands)
      return NULL;
    if (found->role == VM_CALL || found->transfer == VM_DEPARTS_QUICKLY)
      *procedure = back > found->operands
                       ? code[VM_MAX_OPERANDS - 1]
                       : vm_read_word(target, pc + (found->operands - back) * VM_WORD);
    return found;
  }
  return NULL;
}

const vm_instruction *vm_instruction_before(const vm_target *target, vm_address pc) {
  vm_address procedure;
  return vm_call_before(target, pc, &procedure);
}

const vm_instruction *vm_foreign_instruction(const vm_target *target, vm_address definition) {
  const vm_address code = vm_read_word(target, definition + target->layout.definition_code);
  for (size_t i = 0; i < 2; i++) {
    const vm_instruction *const instruction =
        vm_instruction_of(target, vm_read_word(target, code + i * VM_WORD));
    if (instruction && instruction->role == VM_FOREIGN)
      return instruction;
  }
  return NULL;
}

bool vm_is_interpreter(const vm_target *target, vm_address address) {
  for (size_t i = 0; i < VM_MAX_INTERPRETER_PARTS; i++) {
    const image_span part = target->instructions.interpreter[i];
    if (address >= part.start && address < part.end)
      return true;
  }
  return false;
}
