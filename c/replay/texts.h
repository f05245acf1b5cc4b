/* The distinct texts of a log, numbered from 1. Each is valid UTF-8, whatever the log held. */
#ifndef TICKPROF_REPLAY_TEXTS_H
#define TICKPROF_REPLAY_TEXTS_H

#include "log/event.h"
#include "util/map.h"
#include "util/vector.h"

typedef struct {
  vector texts;
  map number_of_hash;
} text_pool;

text_pool texts_empty(void);

/* The text's number, or 0 when memory is short. A byte that is not UTF-8 becomes '?'. */
uint32_t texts_intern(text_pool *pool, log_text text);

log_text texts_get(const text_pool *pool, uint32_t number);

void texts_clear(text_pool *pool);

#endif
