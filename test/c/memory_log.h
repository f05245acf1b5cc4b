/* A log that is written to memory and read from there. */
#ifndef TICKPROF_TEST_MEMORY_LOG_H
#define TICKPROF_TEST_MEMORY_LOG_H

#include <stdio.h>
#include <string.h>

#include "log/encoder.h"
#include "log/frame.h"
#include "support.h"

typedef struct {
  log_encoder *encoder;
  uint8_t *bytes;
  size_t length;
} memory_log;

static inline log_text text_of(const char *string) {
  return (log_text){string, strlen(string)};
}

static inline void add_event(memory_log *log, log_event event) {
  REQUIRE(log_encode(log->encoder, &event));
}

static inline void add_bytes(memory_log *log, const void *bytes, size_t length) {
  log->bytes = realloc(log->bytes, log->length + length + 1);
  REQUIRE(log->bytes);
  memcpy(log->bytes + log->length, bytes, length);
  log->length += length;
}

static inline void end_block(memory_log *log) {
  size_t length;
  const uint8_t *const bytes = log_encoder_close_block(log->encoder, &length);
  add_bytes(log, bytes, length);
}

/* Adds a block with these bytes for events, whatever they mean, under right checksums. */
static inline void add_raw_block(memory_log *log, const uint8_t *events, size_t length) {
  uint8_t frame[LOG_FRAME_SIZE];
  log_put_frame(frame, (log_frame){(uint32_t)length, log_checksum(events, length)});
  add_bytes(log, frame, sizeof frame);
  add_bytes(log, events, length);
}

/* A log whose first block holds the header alone. */
static inline memory_log start_log(void) {
  memory_log log = {.encoder = log_encoder_new()};
  REQUIRE(log.encoder);
  add_event(&log, (log_event){.kind = LOG_HEADER});
  end_block(&log);
  return log;
}

static inline FILE *open_prefix(const memory_log *log, size_t length) {
  FILE *const file = fmemopen(log->bytes, length, "rb");
  REQUIRE(file);
  return file;
}

static inline void free_log(memory_log *log) {
  log_encoder_free(log->encoder);
  free(log->bytes);
}

#endif
