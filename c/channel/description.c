#include "channel/description.h"

#include "util/hash.h"

uint32_t predicate_tag(const vm_predicate *predicate) {
  return (uint32_t)hash_word(hash_word(hash_word(HASH_SEED, predicate->module), predicate->name),
                             predicate->arity);
}

static size_t part_offset(const code_description *code, description_part part) {
  size_t offset = 0;
  for (description_part before = PART_MODULE; before < part; before++)
    offset += code->lengths[before];
  return offset;
}

static void copy_part(const vm_target *target, code_description *code, description_part part,
                      uint64_t atom) {
  code->lengths[part] =
      (uint32_t)vm_atom_text(target, atom, code->text + part_offset(code, part), MAX_NAME);
}

void description_move(const vm_target *target, code_description *code, const vm_source *source) {
  code->modified = source->modified;
  copy_part(target, code, PART_PATH, source->path);
}

static bool copy_names(const vm_target *target, vm_address definition, const vm_clause *clause,
                       code_description *code) {
  if (!vm_predicate_read(target, definition, &code->predicate))
    return false;
  vm_source source = {0};
  const bool from_file = clause && vm_source_read(target, clause->source, &source);
  code->definition = definition;
  code->line = from_file ? clause->line : 0;
  copy_part(target, code, PART_MODULE, code->predicate.module);
  copy_part(target, code, PART_NAME, code->predicate.name);
  description_move(target, code, from_file ? &source : &(vm_source){0});
  return true;
}

bool describe_clause(const vm_target *target, const vm_clause *clause, code_description *code) {
  code->single = false;
  code->start = clause->start;
  code->size = clause->size;
  code->tag = vm_clause_tag(clause);
  return copy_names(target, clause->definition, clause, code);
}

bool describe_predicate(const vm_target *target, vm_address definition, code_description *code) {
  /* After a reload, the list starts with the old clauses until they are collected. */
  enum { MAX_ERASED_SKIPPED = 8 };
  vm_address reference = vm_clauses_begin(target, definition);
  vm_clause first;
  bool found = false;
  for (int i = 0; i < MAX_ERASED_SKIPPED && !found; i++)
    found = vm_clause_read(target, vm_clauses_next(target, &reference), &first) && !first.erased;
  if (!copy_names(target, definition, found ? &first : NULL, code))
    return false;
  code->single = found && !reference && !code->predicate.dynamic;
  code->start = definition;
  code->size = VM_MIN_CODE_SIZE;
  code->tag = predicate_tag(&code->predicate);
  return true;
}

log_text description_text(const code_description *code, description_part part) {
  return (log_text){code->text + part_offset(code, part), code->lengths[part]};
}

uint64_t description_key(const code_description *code) {
  const uint64_t names = hash_bytes(HASH_SEED, code->text, part_offset(code, PART_PATH));
  return hash_word(hash_word(names, code->lengths[PART_MODULE]),
                   (uint64_t)code->predicate.arity << 1 | code->predicate.nil);
}

size_t description_size(const code_description *code) {
  return offsetof(code_description, text) + part_offset(code, PART_COUNT);
}
