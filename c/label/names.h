/* The labels that this process has used, each a key with a value. They outlast runs, since a label
 * may be entered before a run opens. Any thread may call these. */
#ifndef TICKPROF_LABEL_NAMES_H
#define TICKPROF_LABEL_NAMES_H

#include <stdbool.h>

#include "log/event.h"

enum {
  MAX_LABEL_KEYS = LOG_MAX_LABELS,
  MAX_LABEL_VALUES = 1000, /* of one key */
  MAX_LABEL_TEXT = 256,    /* bytes in a key or a value */

  /* A key's values are numbered. The first stands for all that are past a limit. */
  OVERFLOW_VALUE = 1,
  LAST_VALUE = OVERFLOW_VALUE + MAX_LABEL_VALUES,
  LABEL_ID_END = (LAST_VALUE + 1) * MAX_LABEL_KEYS,
};

/* 0 is no label. */
typedef uint16_t label_id;

_Static_assert(LABEL_ID_END <= UINT16_MAX, "every label has an id");

static inline label_id label_id_of(uint32_t key, uint32_t value) {
  return (label_id)(value * MAX_LABEL_KEYS + key);
}

static inline uint32_t label_key(label_id label) {
  return label % MAX_LABEL_KEYS;
}

static inline uint32_t label_value(label_id label) {
  return label / MAX_LABEL_KEYS;
}

/* 0 if the key is past a limit. It takes a lock only for a new label. */
label_id label_intern(log_text key, log_text value);

/* Keys are numbered from 0. Safe in a signal handler. */
uint32_t label_key_count(void);

uint32_t label_last_value(uint32_t key);

/* The texts last as long as the process. */
log_label label_describe(label_id label);

/* True if a key has been refused since the previous call. */
bool label_take_refusal(void);

#endif
