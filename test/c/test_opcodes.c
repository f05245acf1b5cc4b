/* Code in which operands look like opcodes, as in a Prolog that clang has built. */
#include <string.h>
#include <unistd.h>

#include "support.h"
#include "vm/alternatives.h"
#include "vm/clause.h"
#include "vm/instructions.h"
#include "vm/names.h"

enum { BREAK, PUSH, CUT, OR, CALL, UNIFY, EXIT, COUNT, PROCEDURE = 0x100000 };

static vm_target target = {
    .instructions = {.opcodes = VM_NUMBERS,
                     .count = COUNT,
                     .all = {{.opcode = BREAK, .role = VM_BREAK},
                             {.opcode = PUSH, .operands = 1},
                             {.opcode = CUT, .name = "i_cut"},
                             {.opcode = OR, .role = VM_FORK, .operands = 1},
                             {.opcode = CALL, .role = VM_CALL, .operands = 1},
                             {.opcode = UNIFY, .operands = 2},
                             {.opcode = EXIT, .role = VM_LEAVE}}}};

vm_address vm_procedure_definition(const vm_target *target, vm_address procedure) {
  (void)target;
  return procedure;
}

/* `resume` counts words, and is 0 for a choice between clauses. */
static bool is_search(const uint64_t *code, size_t words, size_t resume) {
  uint64_t copy[VM_SCANNED_WORDS];
  target.process = getpid();
  return vm_is_search(&target, os_address_of(code) - VM_CLAUSE_CODE,
                      (uint32_t)(VM_CLAUSE_CODE + words * VM_WORD),
                      resume ? os_address_of(code + resume) : 0, copy);
}

START_TEST(an_operand_is_no_cut) {
  ck_assert(is_search((uint64_t[]){PUSH, CUT, EXIT}, 3, 0));
  ck_assert(!is_search((uint64_t[]){PUSH, PUSH, CUT, EXIT}, 4, 0));
}
END_TEST

START_TEST(an_operand_is_no_fork) {
  ck_assert(is_search((uint64_t[]){OR, 1, CUT, EXIT}, 4, 3));
  ck_assert(!is_search((uint64_t[]){UNIFY, OR, 1, CUT, EXIT}, 5, 4));
}
END_TEST

START_TEST(a_call_has_just_one_reading) {
  ck_assert(vm_ends_call(&target, (uint64_t[]){PUSH, CUT, CALL, PROCEDURE}));
  ck_assert(!vm_ends_call(&target, (uint64_t[]){CUT, UNIFY, CALL, PROCEDURE}));
}
END_TEST

START_TEST(nothing_is_read_backward_from_a_stray_pc) {
  const uint64_t code[] = {CUT, CUT, PUSH, EXIT};
  target.process = getpid();
  ck_assert_ptr_null(vm_instruction_before(&target, os_address_of(code + 4)));
  ck_assert_ptr_null(vm_instruction_of(&target, 0));
  ck_assert(!vm_is_helper(&target, PROCEDURE));
}
END_TEST

START_TEST(each_loss_of_detail_is_named) {
  static vm_target other;
  ck_assert(strstr(vm_missing_detail(&target, true), "clang"));
  ck_assert(strstr(vm_missing_detail(&other, false), "registers"));
  ck_assert_ptr_null(vm_missing_detail(&other, true));
  other.instructions.opcodes = VM_FUNCTIONS;
  ck_assert(strstr(vm_missing_detail(&other, true), "VMI_FUNCTIONS"));
}
END_TEST

int main(void) {
  TCase *const cases = tcase_create("opcodes");
  tcase_add_test(cases, an_operand_is_no_cut);
  tcase_add_test(cases, an_operand_is_no_fork);
  tcase_add_test(cases, a_call_has_just_one_reading);
  tcase_add_test(cases, nothing_is_read_backward_from_a_stray_pc);
  tcase_add_test(cases, each_loss_of_detail_is_named);
  return run_tests("opcodes", cases);
}
