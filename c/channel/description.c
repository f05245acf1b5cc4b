#include "channel/description.h"

#include <string.h>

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

/* Copies the path of the clause's file, if it has one. The file's time is read each time, since a
 * reload changes it. */
static bool copy_source(const vm_target *target, known_source *known, const vm_clause *clause,
                        code_description *code) {
  char *const path = code->text + part_offset(code, PART_PATH);
  const bool is_known = known->index == clause->source && clause->created <= known->newest;
  const vm_address record = is_known ? known->record : vm_source_record(target, clause->source);
  vm_source source;
  if (!vm_source_at(target, record, &source))
    return false;
  if (is_known && known->atom == source.path) {
    code->modified = source.modified;
    code->lengths[PART_PATH] = known->length;
    memcpy(path, known->path, known->length);
    return true;
  }
  description_move(target, code, &source);
  const uint32_t length = code->lengths[PART_PATH];
  if (length <= sizeof known->path && clause->created < VM_FIRST_PRIVATE_GENERATION) {
    *known = (known_source){clause->source, length, clause->created, record, .atom = source.path};
    memcpy(known->path, path, length);
  }
  return true;
}

static bool sketch_names(const vm_target *target, known_source *sources, vm_address definition,
                         const vm_clause *clause, code_description *code) {
  if (!vm_predicate_read(target, definition, &code->predicate))
    return false;
  code->definition = definition;
  code->modified = 0;
  memset(code->lengths, 0, sizeof code->lengths);
  if (code->predicate.temporary)
    copy_part(target, code, PART_MODULE, code->predicate.module);
  const bool from_file =
      clause && clause->source &&
      copy_source(target, sources ? &sources[clause->source % KNOWN_SOURCES] : &(known_source){0},
                  clause, code);
  code->line = from_file ? clause->line : 0;
  return true;
}

void description_complete(const vm_target *target, code_description *code) {
  char *const aside = code->text + (size_t)PART_PATH * MAX_NAME;
  memmove(aside, code->text + part_offset(code, PART_PATH), code->lengths[PART_PATH]);
  if (!code->predicate.temporary)
    copy_part(target, code, PART_MODULE, code->predicate.module);
  copy_part(target, code, PART_NAME, code->predicate.name);
  memmove(code->text + part_offset(code, PART_PATH), aside, code->lengths[PART_PATH]);
}

bool sketch_clause(const vm_target *target, known_source *sources, const vm_clause *clause,
                   code_description *code) {
  code->single = false;
  code->start = clause->start;
  code->size = clause->size;
  code->tag = vm_clause_tag(clause);
  return sketch_names(target, sources, clause->definition, clause, code);
}

bool sketch_predicate(const vm_target *target, known_source *sources, vm_address definition,
                      code_description *code) {
  /* After a reload, the list starts with the old clauses until they are collected. */
  enum { MAX_ERASED_SKIPPED = 8 };
  vm_address reference = vm_clauses_begin(target, definition);
  vm_clause first;
  bool found = false;
  for (int i = 0; i < MAX_ERASED_SKIPPED && !found; i++)
    found = vm_clause_read(target, vm_clauses_next(target, &reference), &first) && !first.erased;
  if (!sketch_names(target, sources, definition, found ? &first : NULL, code))
    return false;
  code->single = found && !reference && !code->predicate.dynamic;
  code->start = definition;
  code->size = VM_MIN_CODE_SIZE;
  code->tag = predicate_tag(&code->predicate);
  return true;
}

bool describe_clause(const vm_target *target, const vm_clause *clause, code_description *code) {
  if (!sketch_clause(target, NULL, clause, code))
    return false;
  description_complete(target, code);
  return true;
}

bool describe_predicate(const vm_target *target, vm_address definition, code_description *code) {
  if (!sketch_predicate(target, NULL, definition, code))
    return false;
  description_complete(target, code);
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
