/* The writer's memory of the files and predicates that the log has named. */
#ifndef TICKPROF_RECORD_CATALOG_H
#define TICKPROF_RECORD_CATALOG_H

#include "record/description.h"
#include "record/output.h"
#include "util/map.h"

/* A zeroed catalog with `out` and `start_time` set is empty. */
typedef struct {
  output *out;
  double start_time; /* of the run, in seconds since 1970 */
  map files;
  map predicates;
  uint32_t last_file, last_predicate;
} catalog;

/* Each gives an id, and defines it in the log if it is new. A file's is 0 if there is none. */
uint32_t catalog_file(catalog *self, const code_description *code);
uint32_t catalog_predicate(catalog *self, const code_description *code);

/* Frees the tables. What is needed again is then defined again, under a new id. */
void catalog_forget(catalog *self);

#endif
