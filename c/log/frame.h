/* The bytes around the events: the start of the file and the frame of a block. */
#ifndef TICKPROF_LOG_FRAME_H
#define TICKPROF_LOG_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LOG_SIGNATURE "\x89TICKPRF"

enum {
  LOG_SIGNATURE_SIZE = sizeof LOG_SIGNATURE - 1,
  LOG_PREAMBLE_SIZE = LOG_SIGNATURE_SIZE + 4, /* the signature and the version */
  LOG_FRAME_SIZE = 16,
};

typedef struct {
  uint32_t length;   /* of the block's events */
  uint32_t checksum; /* likewise */
} log_frame;

/* The CRC-32 of zlib and PNG. */
uint32_t log_checksum(const uint8_t *bytes, size_t length);

void log_put_preamble(uint8_t bytes[LOG_PREAMBLE_SIZE]);
uint32_t log_preamble_version(const uint8_t bytes[LOG_PREAMBLE_SIZE]);

void log_put_frame(uint8_t bytes[LOG_FRAME_SIZE], log_frame frame);

/* False unless the bytes are an undamaged frame. */
bool log_get_frame(const uint8_t bytes[LOG_FRAME_SIZE], log_frame *frame);

#endif
