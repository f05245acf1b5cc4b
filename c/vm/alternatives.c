#include "vm/alternatives.h"

#include <string.h>

#include "vm/clause.h"
#include "vm/instructions.h"
#include "vm/layout.h"

static _Atomic vm_address exempt[8];
static _Atomic size_t exempt_count;

void vm_exempt_choices(vm_address procedure) {
  if (exempt_count < sizeof exempt / sizeof *exempt)
    exempt[exempt_count++] = load_u64(os_pointer(procedure), PROCEDURE_DEFINITION);
}

bool vm_choices_are_exempt(vm_address definition) {
  for (size_t i = 0; i < exempt_count; i++)
    if (exempt[i] == definition)
      return true;
  return false;
}

static bool has_cut(const vm_target *target, const uint64_t *code, size_t words) {
  for (size_t at = 0; at < words; at += vm_scan_step(target, code + at, words - at)) {
    const vm_instruction *const instruction = vm_instruction_of(target, code[at]);
    if (instruction && memcmp(instruction->name, "i_cut", sizeof "i_cut") == 0)
      return true;
  }
  return false;
}

/* Whether a disjunction's first branch ends with the code. Only its fork has no operand but the
 * branch's length. */
static bool ends_disjunct(const vm_target *target, const uint64_t *code, size_t words) {
  for (size_t at = 0; at + 1 < words; at += vm_scan_step(target, code + at, words - at)) {
    const vm_instruction *const fork =
        code[at + 1] == words - at - 2 ? vm_instruction_of(target, code[at]) : NULL;
    if (fork && fork->role == VM_FORK && fork->operands == 1)
      return true;
  }
  return false;
}

bool vm_is_search(const vm_target *target, vm_address start, uint32_t size, vm_address resume,
                  uint64_t code[VM_SCANNED_WORDS]) {
  const vm_address first = start + VM_CLAUSE_CODE;
  const size_t all = ((resume ? resume : start + size) - first) / VM_WORD;
  const size_t words = all < VM_SCANNED_WORDS ? all : VM_SCANNED_WORDS;
  if (resume && words < all && !vm_opcodes_stand_out(target))
    return false;
  if (!vm_read(target, resume ? resume - words * VM_WORD : first, code, words * VM_WORD))
    return false;
  return resume ? ends_disjunct(target, code, words) : !has_cut(target, code, words);
}
