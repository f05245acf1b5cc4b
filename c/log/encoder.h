/* Turns events into blocks of bytes. It does no I/O. It allocates: not for signal handlers. */
#ifndef TICKPROF_LOG_ENCODER_H
#define TICKPROF_LOG_ENCODER_H

#include <stdbool.h>

#include "log/event.h"

typedef struct log_encoder log_encoder;

/* NULL when memory is short. */
log_encoder *log_encoder_new(void);
void log_encoder_free(log_encoder *encoder);

/* Adds an event to the open block. False, with nothing added, when memory is short or the event
 * or the block would pass a limit of event.h. */
bool log_encode(log_encoder *encoder, const log_event *event);

/* The bytes of events in the open block. Close it well before LOG_MAX_BLOCK. */
size_t log_encoder_pending(const log_encoder *encoder);

/* Closes the open block and returns what to append to the file, which the first time includes the
 * file's signature. The bytes are valid until the encoder's next use. */
const uint8_t *log_encoder_close_block(log_encoder *encoder, size_t *length);

#endif
