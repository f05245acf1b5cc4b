/* The writer's memory of the files, predicates and instructions that the log has named. */
#ifndef TICKPROF_WRITE_NAME_IDS_H
#define TICKPROF_WRITE_NAME_IDS_H

#include "channel/description.h"
#include "util/map.h"
#include "vm/instructions.h"
#include "write/output.h"

/* A zeroed catalog with its first three members set is empty. */
typedef struct {
  output *out;
  const char *library; /* the path of prolog/tickprof */
  double start_time;   /* of the run, in seconds since 1970 */
  map files;
  map predicates; /* by name, and by definition */
  uint32_t last_file, last_predicate, last_instruction;
  uint32_t instructions[VM_MAX_INSTRUCTIONS + 1];
} catalog;

/* Each gives an id, and defines it in the log if it is new. It is 0 if there is no such thing. */
uint32_t catalog_file(catalog *self, const code_description *code);
uint32_t catalog_predicate(catalog *self, const code_description *code);
uint32_t catalog_definition(catalog *self, vm_address definition);
uint32_t catalog_instruction(catalog *self, const vm_instruction *instruction);

/* Labels the predicate with this description_key(), if the log has named it. */
void catalog_label(catalog *self, uint64_t key, log_text label);

/* Forgets all, if temporary modules have made the tables large. */
void catalog_trim(catalog *self);

/* Frees the tables. What is needed again is then defined again, under a new id. */
void catalog_forget(catalog *self);

#endif
