/* Which run a file is the log of, and whether that run still writes it. */
#ifndef TICKPROF_LOG_IDENTITY_H
#define TICKPROF_LOG_IDENTITY_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t start_time; /* with `process`, from its first header; both 0 if that cannot be read */
  uint32_t process;
  uint64_t size;
  bool in_use;
} log_identity;

/* False unless the file starts as a log does, of whatever version. */
bool log_identify(const char *path, log_identity *identity);

/* Marks the file as in use until it is closed, where the file system has locks. */
void log_mark_in_use(int file);

#endif
