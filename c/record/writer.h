/* Empties the channel into the log. But for opening, all of it runs in the writer's thread. */
#ifndef TICKPROF_RECORD_WRITER_H
#define TICKPROF_RECORD_WRITER_H

#include "record/carryover.h"
#include "record/pieces.h"
#include "record/registry.h"

typedef struct {
  const char *path;
  uint64_t max_size; /* of each piece */
  int64_t rotate;    /* nanoseconds between pieces, or 0 */
  uint64_t keep;     /* pieces; at least 1 */
} log_options;

typedef struct {
  channel *from;
  log_options options;
  log_header header;
  char script[MAX_NAME];
  output out;
  pieces files;
  carryover carried;
  registry code;
  int64_t flushed, rotated; /* when the last block was written, and the last piece begun */
  _Atomic uint64_t flush_wanted,
      flush_done;            /* the times up to which the file must be, and is, whole */
  _Atomic uint64_t progress; /* stands still while the disk does */
} writer;

/* Returns 0 or an error number. */
int writer_open(writer *self, channel *from, const log_options *options, const log_header *header);

/* Waits a moment, or for the doorbell, and writes what has come. */
void writer_step(writer *self);

/* Writes the rest and the run's end, and closes the log. `files` is left for the caller to clear.
 */
void writer_close(writer *self);

#endif
