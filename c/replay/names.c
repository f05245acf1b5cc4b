#include "replay/names.h"

name_tables names_empty(void) {
  return (name_tables){
      .texts = texts_empty(),
      .files = VECTOR_OF(named_file),
      .predicates = VECTOR_OF(named_predicate),
      .threads = INTERNER_OF(uint32_t, sizeof(uint32_t)),
      .known_files = INTERNER_OF(named_file, sizeof(named_file)),
      .known_predicates = INTERNER_OF(named_predicate, sizeof(named_predicate)),
      .file_of_id = EMPTY_ID_TABLE,
      .predicate_of_id = EMPTY_ID_TABLE,
      .instruction_of_id = EMPTY_ID_TABLE,
  };
}

void names_clear(name_tables *names) {
  texts_clear(&names->texts);
  vector_clear(&names->files);
  vector_clear(&names->predicates);
  interner_clear(&names->threads);
  interner_clear(&names->known_files);
  interner_clear(&names->known_predicates);
  names_forget_ids(names);
}

void names_forget_ids(name_tables *names) {
  id_table_clear(&names->file_of_id);
  id_table_clear(&names->predicate_of_id);
  id_table_clear(&names->instruction_of_id);
}

static bool is_taken(const id_table *ids, uint32_t id) {
  return id == 0 || id_table_get(ids, id) != 0;
}

static bool bind_id(id_table *ids, uint32_t id, uint32_t number) {
  return number != 0 && id_table_put(ids, id, number);
}

static uint32_t add_once(interner *known, vector *list, const void *named) {
  const uint32_t number = intern(known, named);
  return number > list->count ? vector_add(list, named) : number;
}

bool names_define_file(name_tables *names, const log_file *file) {
  if (is_taken(&names->file_of_id, file->id))
    return true;
  const named_file named = {texts_intern(&names->texts, file->path), file->status, file->hash};
  return named.path && bind_id(&names->file_of_id, file->id,
                               add_once(&names->known_files, &names->files, &named));
}

bool names_define_predicate(name_tables *names, const log_predicate *predicate) {
  if (is_taken(&names->predicate_of_id, predicate->id))
    return true;
  const named_predicate named = {
      .module = texts_intern(&names->texts, predicate->module),
      .name = texts_intern(&names->texts, predicate->name),
      .arity = predicate->arity,
      .flags = predicate->flags,
      .module_class = predicate->module_class,
      .file = id_table_get(&names->file_of_id, predicate->file),
      .line = predicate->line,
  };
  return named.module && named.name &&
         bind_id(&names->predicate_of_id, predicate->id,
                 add_once(&names->known_predicates, &names->predicates, &named));
}

bool names_define_instruction(name_tables *names, const log_name *instruction) {
  return is_taken(&names->instruction_of_id, instruction->id) ||
         bind_id(&names->instruction_of_id, instruction->id,
                 texts_intern(&names->texts, instruction->text));
}

bool names_set_display_name(name_tables *names, const log_name *display_name) {
  const uint32_t number = id_table_get(&names->predicate_of_id, display_name->id);
  if (number == 0)
    return true;
  named_predicate *const predicate = vector_at(&names->predicates, number);
  predicate->display_name = texts_intern(&names->texts, display_name->text);
  return predicate->display_name != 0;
}

void names_mark_hidden(name_tables *names, uint32_t id) {
  const uint32_t number = id_table_get(&names->predicate_of_id, id);
  if (number != 0)
    ((named_predicate *)vector_at(&names->predicates, number))->flags |= PREDICATE_HIDDEN;
}

uint32_t names_intern_thread(name_tables *names, log_text name) {
  const uint32_t text = texts_intern(&names->texts, name);
  return text ? intern(&names->threads, &text) : 0;
}
