/* Empties the channel into the log. All of it runs in the writer's thread. */
#ifndef TICKPROF_RECORD_WRITER_H
#define TICKPROF_RECORD_WRITER_H

#include "record/registry.h"

typedef struct {
  channel *from;
  output out;
  registry code;
  int64_t flushed;           /* when the last block was written */
  _Atomic uint64_t progress; /* stands still while the disk does */
} writer;

/* Returns 0 or an error number. */
int writer_open(writer *self, channel *from, const char *path, uint64_t max_size,
                const log_header *header);

/* Waits a moment, or for the doorbell, and writes what has come. */
void writer_step(writer *self);

/* Writes the rest and the run's end, and closes the log. */
void writer_close(writer *self);

#endif
