#include "vm/numbering.h"

#include "util/hash.h"

/* Each clause takes two checked reads, so this holds up the writer for 0.1 s at most. */
enum { MAX_NUMBERED = 40000 };

static uint64_t key_of(vm_address start, uint32_t tag) {
  return hash_word(start, tag);
}

/* Numbers all of a predicate at once, or sampling each of its clauses would be quadratic. */
static void number_all(const vm_target *target, map *numbers, vm_address definition) {
  vm_address reference = vm_clauses_begin(target, definition);
  vm_clause clause;
  uint32_t number = 0;
  uint32_t visited = 0;
  while (visited < MAX_NUMBERED &&
         vm_clause_read(target, vm_clauses_next(target, &reference), &clause) &&
         clause.definition == definition) {
    visited++;
    if (!clause.erased)
      map_put(numbers, key_of(clause.start, vm_clause_tag(&clause)), ++number);
  }
  if (visited == MAX_NUMBERED)
    map_put(numbers, key_of(definition, 0), 1);
}

uint32_t vm_clause_number(const vm_target *target, map *numbers, vm_address definition,
                          vm_address start, uint32_t tag) {
  const uint64_t key = key_of(start, tag);
  if (!map_get(numbers, key) && !map_get(numbers, key_of(definition, 0))) {
    if (numbers->count > MAX_NUMBERED)
      map_clear(numbers);
    number_all(target, numbers, definition);
  }
  return (uint32_t)map_get(numbers, key);
}
