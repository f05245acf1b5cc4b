/* What the samples of a block are written against: the latest time, and each thread's stack. */
#ifndef TICKPROF_LOG_HISTORY_H
#define TICKPROF_LOG_HISTORY_H

#include <stdbool.h>

#include "util/map.h"
#include "util/vector.h"

typedef struct {
  uint32_t *sites;
  uint32_t count;
  uint32_t capacity;
} log_stack;

typedef struct {
  uint64_t time;
  vector stacks; /* of log_stack */
  map stack_of_thread;
} log_history;

log_history log_history_empty(void);

/* The thread's previous stack, valid until the next call. NULL when memory is short. */
log_stack *log_history_stack(log_history *history, uint32_t thread);

/* Makes room for `count` sites, at most LOG_MAX_STACK. False when memory is short. */
bool log_stack_reserve(log_stack *stack, uint32_t count);

/* Frees everything and starts afresh. */
void log_history_clear(log_history *history);

#endif
