#include "vm/instructions.h"

#include <SWI-Prolog.h>
#include <stdlib.h>
#include <string.h>

#include "os/image.h"
#include "vm/layout.h"
#include "vm/names.h"

enum { MAX_CALL_ARITY = 8 };

static vm_instruction instructions[VM_MAX_INSTRUCTIONS]; /* sorted by opcode */
static size_t instruction_count;
static vm_address interpreter_start, interpreter_end;
static vm_address call_definitions[MAX_CALL_ARITY + 1];

/* The first entry that a name starts with decides. */
static const struct {
  const char *prefix;
  const char *goal;
  int arity;
  vm_role role;
} roles[] = {
    {"d_break", NULL, 0, VM_BREAK},
    {"i_enter", NULL, 0, VM_NECK},
    {"i_ssu_", NULL, 0, VM_NECK},
    {"i_exit", NULL, 0, VM_LEAVE},
    {"i_lcall", NULL, 0, VM_LEAVE},
    {"i_tcall", NULL, 0, VM_LEAVE},
    {"c_jmp", NULL, 0, VM_JUMP},
    {"s_", NULL, 0, VM_SELECT},
    {"i_fcall", NULL, 0, VM_FOREIGN},
    {"i_usercall0", "call", 1, VM_INLINE},
    {"i_call1", "call", 1, VM_INLINE},
    {"i_usercalln", NULL, 0, VM_CALL_N},
    {"i_calln", NULL, 0, VM_CALL_N},
    {"i_callable", "callable", 1, VM_INLINE},
    {"i_callc", NULL, 0, VM_OTHER},
    {"i_call", NULL, 0, VM_CALL},
    {"i_depart", NULL, 0, VM_CALL},
    {"b_unify_firstvar", NULL, 0, VM_OTHER},
    {"b_unify_var", NULL, 0, VM_OTHER},
    {"b_unify_", "=", 2, VM_INLINE},
    {"b_eq_", "==", 2, VM_INLINE},
    {"b_neq_", "\\==", 2, VM_INLINE},
    {"b_arg_", "arg", 3, VM_INLINE},
    {"a_lt", "<", 2, VM_INLINE},
    {"a_le", "=<", 2, VM_INLINE},
    {"a_gt", ">", 2, VM_INLINE},
    {"a_ge", ">=", 2, VM_INLINE},
    {"a_eq", "=:=", 2, VM_INLINE},
    {"a_ne", "=\\=", 2, VM_INLINE},
    {"a_is", "is", 2, VM_INLINE},
    {"a_firstvar_is", "is", 2, VM_INLINE},
    {"a_add_fc", "is", 2, VM_INLINE},
    {"i_cut", "!", 0, VM_INLINE},
    {"i_true", "true", 0, VM_INLINE},
    {"i_fail", "fail", 0, VM_INLINE},
    {"i_var", "var", 1, VM_INLINE},
    {"i_nonvar", "nonvar", 1, VM_INLINE},
    {"i_integer", "integer", 1, VM_INLINE},
    {"i_rational", "rational", 1, VM_INLINE},
    {"i_float", "float", 1, VM_INLINE},
    {"i_number", "number", 1, VM_INLINE},
    {"i_atomic", "atomic", 1, VM_INLINE},
    {"i_atom", "atom", 1, VM_INLINE},
    {"i_string", "string", 1, VM_INLINE},
    {"i_compound", "compound", 1, VM_INLINE},
};

const vm_instruction *vm_instruction_of(uint64_t opcode) {
  size_t low = 0;
  size_t high = instruction_count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (instructions[middle].opcode == opcode)
      return &instructions[middle];
    if (instructions[middle].opcode < opcode)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

size_t vm_instruction_length(const vm_instruction *instruction, const uint64_t *code,
                             size_t available) {
  size_t length = 1U + instruction->operands;
  if (length <= available && instruction->sized)
    length += code[instruction->operands] >> INDIRECT_SIZE_SHIFT;
  return length <= available ? length : 0;
}

vm_address vm_instruction_goal(const vm_instruction *instruction, const uint64_t *code) {
  if (instruction->role == VM_CALL)
    return vm_procedure_definition(code[instruction->operands]);
  if (instruction->role == VM_CALL_N)
    return code[1] < MAX_CALL_ARITY ? call_definitions[code[1] + 1] : 0;
  return instruction->goal;
}

/* No operand looks like an opcode, which is an address in the interpreter. */
const vm_instruction *vm_instruction_before(vm_address pc) {
  uint64_t code[VM_MAX_OPERANDS];
  if (pc % VM_WORD != 0 || !vm_read(pc - sizeof code, code, sizeof code))
    return NULL;
  for (size_t back = 1; back <= VM_MAX_OPERANDS; back++) {
    const vm_instruction *const instruction = vm_instruction_of(code[VM_MAX_OPERANDS - back]);
    if (instruction)
      return back <= 1U + instruction->operands ? instruction : NULL;
  }
  return NULL;
}

const vm_instruction *vm_foreign_instruction(vm_address definition) {
  const vm_address code = vm_read_word(definition + layout.definition_code);
  for (size_t i = 0; i < 2; i++) {
    const vm_instruction *const instruction = vm_instruction_of(vm_read_word(code + i * VM_WORD));
    if (instruction && instruction->role == VM_FOREIGN)
      return instruction;
  }
  return NULL;
}

bool vm_is_interpreter(vm_address address) {
  return address >= interpreter_start && address < interpreter_end;
}

static bool read_name(vm_address entry, char name[VM_MAX_INSTRUCTION_NAME]) {
  return vm_read(vm_read_word(entry), name, VM_MAX_INSTRUCTION_NAME) &&
         memchr(name, '\0', VM_MAX_INSTRUCTION_NAME);
}

static bool is_named(vm_address text, const char *expected) {
  char name[VM_MAX_INSTRUCTION_NAME];
  return vm_read(text, name, strlen(expected) + 1) &&
         memcmp(name, expected, strlen(expected) + 1) == 0;
}

static size_t name_stride(vm_address names) {
  for (size_t stride = 2 * VM_WORD; stride <= 4 * VM_WORD; stride += VM_WORD)
    if (is_named(vm_read_word(names + stride), "i_nop"))
      return stride;
  return 0;
}

static bool is_name_table(vm_address place, uint64_t word, const void *closure) {
  (void)closure;
  return is_named(word, "d_break") && name_stride(place) != 0;
}

static bool learn_operands(vm_instruction *instruction) {
  const fid_t frame = PL_open_foreign_frame();
  const term_t arguments = PL_new_term_refs(2);
  const term_t types = PL_new_term_ref();
  const term_t type = PL_new_term_ref();
  const bool known = PL_put_atom_chars(arguments, instruction->name) &&
                     PL_unify_term(arguments + 1, PL_FUNCTOR_CHARS, "argv", 1, PL_TERM, types) &&
                     PL_call_predicate(NULL, PL_Q_NODEBUG | PL_Q_CATCH_EXCEPTION,
                                       PL_predicate("$vmi_property", 2, "system"), arguments);
  char *name;
  while (known && PL_get_list(types, type, types) && PL_get_atom_chars(type, &name)) {
    instruction->operands++;
    instruction->sized = !strcmp(name, "string") || !strcmp(name, "mpz") || !strcmp(name, "mpq");
  }
  PL_discard_foreign_frame(frame);
  return known;
}

static void learn_role(vm_instruction *instruction) {
  for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
    if (strncmp(instruction->name, roles[i].prefix, strlen(roles[i].prefix)) == 0) {
      instruction->role = roles[i].role;
      instruction->goal = roles[i].goal ? vm_system_definition(roles[i].goal, roles[i].arity) : 0;
      return;
    }
  }
}

typedef struct {
  size_t enter, exit; /* indices */
  uint64_t enter_opcode, exit_opcode;
} opcode_specimens;

static bool is_opcode_of_enter(vm_address place, uint64_t word, const void *closure) {
  const opcode_specimens *const known = closure;
  return word == known->enter_opcode &&
         vm_read_word(place + (known->exit - known->enter) * VM_WORD) == known->exit_opcode;
}

static int by_opcode(const void *left, const void *right) {
  const uint64_t a = ((const vm_instruction *)left)->opcode;
  const uint64_t b = ((const vm_instruction *)right)->opcode;
  return (a > b) - (a < b);
}

/* Opcodes are addresses in the main loop, but the compiler may have moved rare ones far away. */
static void find_interpreter(void) {
  enum { MAX_GAP = 32768, LAST_INSTRUCTION_SIZE = 256 };
  size_t first = 0;
  size_t longest = 0;
  for (size_t i = 0; i < instruction_count; i++) {
    if (i > 0 && instructions[i].opcode - instructions[i - 1].opcode > MAX_GAP)
      first = i;
    if (i - first >= longest) {
      longest = i - first;
      interpreter_start = instructions[first].opcode;
      interpreter_end = instructions[i].opcode + LAST_INSTRUCTION_SIZE;
    }
  }
}

bool vm_probe_instructions(uint64_t first, uint64_t last) {
  const vm_address names = image_find_static(is_name_table, NULL);
  const size_t stride = name_stride(names);
  opcode_specimens known = {.enter_opcode = first, .exit_opcode = last};
  size_t count = 0;
  for (; stride && count < VM_MAX_INSTRUCTIONS; count++) {
    vm_instruction *const instruction = &instructions[count];
    *instruction = (vm_instruction){.number = (uint32_t)count + 1};
    if (!read_name(names + count * stride, instruction->name) || !learn_operands(instruction))
      break;
    learn_role(instruction);
    known.enter = strcmp(instruction->name, "i_enter") == 0 ? count : known.enter;
    known.exit = strcmp(instruction->name, "i_exit") == 0 ? count : known.exit;
  }
  const vm_address enter = known.exit ? image_find_static(is_opcode_of_enter, &known) : 0;
  if (!enter)
    return false;
  for (size_t i = 0; i < count; i++)
    instructions[i].opcode = vm_read_word(enter + (i - known.enter) * VM_WORD);
  qsort(instructions, count, sizeof *instructions, by_opcode);
  instruction_count = count;
  find_interpreter();
  for (int arity = 1; arity <= MAX_CALL_ARITY; arity++)
    call_definitions[arity] = vm_system_definition("call", arity);
  return true;
}
