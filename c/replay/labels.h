/* The labels of a run, and the distinct sets of them that its samples carry. */
#ifndef TICKPROF_REPLAY_LABELS_H
#define TICKPROF_REPLAY_LABELS_H

#include <stdbool.h>

#include "replay/texts.h"
#include "util/id_table.h"
#include "util/interner.h"

typedef struct {
  uint32_t key;   /* a text */
  uint32_t value; /* a text, or 0 for the values past a limit */
  uint64_t entries;
} named_label;

/* One label more than an earlier set. Set 0 is empty. */
typedef struct {
  uint32_t rest;
  uint32_t label;
} label_set;

typedef struct {
  vector labels; /* of named_label */
  id_table label_of_id;
  interner sets; /* of label_set */
} label_tables;

label_tables labels_empty(void);
void labels_clear(label_tables *self);

/* These two are false when memory is short. */
bool labels_define(label_tables *self, text_pool *texts, const log_label *label);
bool labels_set_of(label_tables *self, const log_sample *sample, uint32_t *set);

void labels_add_entries(label_tables *self, const log_entered *entered);

#endif
