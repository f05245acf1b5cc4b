/* The writer's memory of the files, predicates and instructions that the log has named. */
#ifndef TICKPROF_WRITE_NAME_IDS_H
#define TICKPROF_WRITE_NAME_IDS_H

#include "channel/description.h"
#include "util/map.h"
#include "vm/instructions.h"
#include "write/output.h"

/* A zeroed name_ids with its first four members set is empty. */
typedef struct {
  const vm_target *target;
  output *out;
  const char *library; /* the path of prolog/tickprof */
  double start_time;   /* of the run, in seconds since 1970 */
  map files;
  map predicates;   /* stamped ids, by name and by definition */
  uint32_t section; /* counts those of the log */
  uint32_t last_file, last_predicate, last_instruction;
  uint32_t instructions[VM_MAX_INSTRUCTIONS + 1];
} name_ids;

/* An id with the section that defined it last. */
static inline uint64_t name_ids_stamped(const name_ids *self, uint32_t id) {
  return (uint64_t)self->section << 32 | id;
}

static inline bool name_ids_is_defined(const name_ids *self, uint64_t stamped) {
  return stamped != 0 && stamped >> 32 == self->section;
}

/* What is needed again is defined again. Predicates keep their ids, for their display names. */
void name_ids_begin_section(name_ids *self);

/* Each gives an id, and defines it in the log if it is new. It is 0 if there is no such thing. */
uint32_t name_ids_file(name_ids *self, const code_description *code);
uint32_t name_ids_predicate(name_ids *self, const code_description *code);
uint32_t name_ids_definition(name_ids *self, vm_address definition);
uint32_t name_ids_instruction(name_ids *self, const vm_instruction *instruction);

log_class name_ids_class(const name_ids *self, const code_description *code);

/* Gives a display name to the predicate with this description_key(), if the log has named it. */
void name_ids_display_name(name_ids *self, uint64_t key, log_text display_name);

/* Forgets all, if temporary modules have made the tables large. */
void name_ids_trim(name_ids *self);

/* Frees the tables. What is needed again is then defined again, under a new id. */
void name_ids_forget(name_ids *self);

#endif
