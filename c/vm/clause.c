#include "vm/clause.h"

#include "vm/layout.h"

/* Far above any real clause, and it keeps sizes within 32 bits. */
enum { MAX_CODE_WORDS = 1 << 26 };

bool vm_clause_read(vm_address start, vm_clause *clause) {
  char header[VM_CLAUSE_CODE];
  if (start % VM_WORD != 0 || !vm_read(start, header, sizeof header))
    return false;
  const uint64_t words = vm_u64(header, CLAUSE_CODE_WORDS);
  *clause = (vm_clause){
      .start = start,
      .definition = vm_u64(header, CLAUSE_DEFINITION),
      .created = vm_u64(header, CLAUSE_CREATED),
      .size = (uint32_t)(VM_CLAUSE_CODE + words * VM_WORD),
      .source = vm_u32(header, CLAUSE_SOURCE),
      .line = vm_u32(header, CLAUSE_LINE),
      .erased = (vm_u32(header, CLAUSE_FLAGS) & CLAUSE_IS_ERASED) != 0,
  };
  return words > 0 && words < MAX_CODE_WORDS;
}

vm_address vm_clause_of(vm_address reference) {
  return vm_read_word(reference + CLAUSE_REF_CLAUSE);
}

vm_address vm_clauses_begin(vm_address definition) {
  char copy[DEFINITION_SIZE];
  if (!vm_read(definition, copy, sizeof copy) ||
      (vm_u64(copy, layout.definition_flags) & DEFINITION_IS_FOREIGN))
    return 0;
  return vm_u64(copy, layout.definition_first_clause);
}

vm_address vm_clauses_next(vm_address *reference) {
  char copy[CLAUSE_REF_SIZE];
  if (!vm_read(*reference, copy, sizeof copy))
    return 0;
  *reference = vm_u64(copy, CLAUSE_REF_NEXT);
  return vm_u64(copy, CLAUSE_REF_CLAUSE);
}
