#ifndef TICKPROF_LOG_TEXT_H
#define TICKPROF_LOG_TEXT_H

#include <stddef.h>

/* UTF-8, not terminated. */
typedef struct {
  const char *bytes;
  size_t length;
} log_text;

#endif
