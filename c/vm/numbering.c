#include "vm/numbering.h"

#include "util/hash.h"

/* Each clause takes two checked reads, so this holds up the writer for 0.1 s at most. */
enum { MAX_NUMBERED = 40000 };

static uint64_t key_of(vm_address start, uint32_t tag) {
  return hash_word(start, tag);
}

/* Numbers all of a predicate at once, or sampling each of its clauses would be quadratic. */
static void number_all(map *numbers, vm_address definition) {
  vm_address reference = vm_clauses_begin(definition);
  vm_clause clause;
  uint32_t number = 0;
  uint32_t visited = 0;
  while (visited < MAX_NUMBERED && vm_clause_read(vm_clauses_next(&reference), &clause) &&
         clause.definition == definition) {
    visited++;
    if (!clause.erased)
      map_put(numbers, key_of(clause.start, clause_tag(&clause)), ++number);
  }
  if (visited == MAX_NUMBERED)
    map_put(numbers, key_of(definition, 0), 1);
}

uint32_t clause_number(map *numbers, const code_description *clause) {
  const uint64_t key = key_of(clause->start, clause->tag);
  if (!map_get(numbers, key) && !map_get(numbers, key_of(clause->definition, 0))) {
    if (numbers->count > MAX_NUMBERED)
      map_clear(numbers);
    number_all(numbers, clause->definition);
  }
  return (uint32_t)map_get(numbers, key);
}
