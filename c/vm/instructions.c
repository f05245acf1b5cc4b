#include "vm/instructions.h"

#include "vm/layout.h"
#include "vm/names.h"

/* A binary search with no branch to mispredict: the writer decodes many thousands of words.
 * A failed read gives 0, so that is no opcode, even where it is the number of a break-point. */
const vm_instruction *vm_instruction_of(const vm_target *target, uint64_t opcode) {
  const vm_instruction *first = target->instructions.all;
  size_t count = target->instructions.count;
  if (count == 0 || opcode < first->opcode || opcode > first[count - 1].opcode)
    return NULL; /* as most operands are */
  for (; count > 1; count -= count / 2)
    first += first[count / 2].opcode <= opcode ? count / 2 : 0;
  return opcode != 0 && first->opcode == opcode ? first : NULL;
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

bool vm_opcodes_stand_out(const vm_target *target) {
  return target->instructions.opcodes != VM_NUMBERS;
}

size_t vm_scan_step(const vm_target *target, const uint64_t *code, size_t available) {
  if (vm_opcodes_stand_out(target))
    return 1;
  const vm_instruction *const instruction = vm_instruction_of(target, *code);
  const size_t length = instruction ? vm_instruction_length(instruction, code, available) : 0;
  return length ? length : available;
}

/* The instruction that holds the last word of `code`, and in `back` how many of its words are
 * there. Where an operand may look like an opcode, just one reading must fit. */
static const vm_instruction *last_instruction(const vm_target *target,
                                              const uint64_t code[VM_MAX_OPERANDS], size_t *back) {
  const vm_instruction *only = NULL;
  for (size_t words = 1; words <= VM_MAX_OPERANDS; words++) {
    const vm_instruction *const found = vm_instruction_of(target, code[VM_MAX_OPERANDS - words]);
    if (found && words <= 1U + found->operands) {
      if (only)
        return NULL;
      only = found;
      *back = words;
    }
    if (found && vm_opcodes_stand_out(target))
      break;
  }
  return only;
}

bool vm_ends_call(const vm_target *target, const uint64_t code[VM_MAX_OPERANDS]) {
  size_t back = 0;
  const vm_instruction *const found = last_instruction(target, code, &back);
  return found && found->role == VM_CALL && back > found->operands;
}

bool vm_names_procedure(const vm_instruction *instruction) {
  return instruction->role == VM_CALL || instruction->transfer == VM_DEPARTS_QUICKLY;
}

/* The words before `pc` need not be code, and then a small number would mislead. */
const vm_instruction *vm_call_before(const vm_target *target, vm_address pc,
                                     vm_address *procedure) {
  uint64_t code[VM_MAX_OPERANDS];
  size_t back = 0;
  *procedure = 0;
  if (!vm_opcodes_stand_out(target) || pc % VM_WORD != 0 ||
      !vm_read(target, pc - sizeof code, code, sizeof code))
    return NULL;
  const vm_instruction *const found = last_instruction(target, code, &back);
  if (found && vm_names_procedure(found))
    *procedure = back > found->operands
                     ? code[VM_MAX_OPERANDS - 1]
                     : vm_read_word(target, pc + (found->operands - back) * VM_WORD);
  return found;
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
    if (!vm_opcodes_stand_out(target) && (!instruction || instruction->operands > 0))
      break;
  }
  return NULL;
}

const vm_instruction *vm_selecting_instruction(const vm_target *target, vm_address definition) {
  enum { MAX_PRELUDE = 16 }; /* instructions that qualify arguments; ends a walk over stale code */
  vm_address code = vm_read_word(target, definition + target->layout.definition_code);
  for (size_t i = 0; i < MAX_PRELUDE && vm_opcodes_stand_out(target); i++) {
    const vm_instruction *const found = vm_instruction_of(target, vm_read_word(target, code));
    if (!found || found->role != VM_SELECT)
      break;
    if (found->use != VM_QUALIFIES && found->use != VM_DECLARES)
      return found;
    code += (1U + found->operands) * VM_WORD;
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

bool vm_is_helper(const vm_target *target, vm_address address) {
  return address != 0 && target->instructions.interpreter[0].end != 0 &&
         !vm_is_interpreter(target, address);
}

const char *vm_missing_detail(const vm_target *target, bool has_registers) {
  if (target->instructions.opcodes == VM_NUMBERS)
    return "this Prolog numbers its instructions, as one built with clang does. Much of a clause's "
           "own time has no line or instruction, leaving a clause can count as choosing one, and "
           "fewer last calls are recovered";
  if (!has_registers)
    return "tickprof cannot read this processor's registers. Much of a clause's own time has no "
           "line or instruction, and user time includes system calls";
  if (target->instructions.opcodes == VM_FUNCTIONS)
    return "this Prolog was built with VMI_FUNCTIONS=ON. More of a clause's own time than usual "
           "has no line or instruction";
  return NULL;
}
