/* The labels that each thread and engine is running under, by its Prolog id. Only the engine
 * changes its own, and a sample reads them in constant time, whatever the stack's depth. */
#ifndef TICKPROF_LABEL_CURRENT_H
#define TICKPROF_LABEL_CURRENT_H

#include <stdatomic.h>

#include "label/names.h"

typedef struct {
  _Atomic label_id of_key[MAX_LABEL_KEYS];
  bool claimed; /* the engine will clear them when it ends, for the next that gets its id */
} engine_labels;

/* NULL unless engine_labels_create() has made room for them. Safe in a signal handler. */
engine_labels *engine_labels_find(uint32_t engine);

/* NULL when memory is short. They are never freed. */
engine_labels *engine_labels_create(uint32_t engine);

#endif
