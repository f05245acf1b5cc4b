/* Turns the bytes of a log back into events, one at a time and in bounded memory. */
#ifndef TICKPROF_LOG_DECODER_H
#define TICKPROF_LOG_DECODER_H

#include <stdbool.h>
#include <stdio.h>

#include "log/event.h"
#include "log/status.h"

typedef struct log_decoder log_decoder;

/* `file` must be seekable, and stays the caller's to close. NULL when memory is short. */
log_decoder *log_decoder_new(FILE *file);
void log_decoder_free(log_decoder *decoder);

/* Before the first read: the run to read is the one whose header is in the block at `offset`. */
void log_decoder_start_at(log_decoder *decoder, uint64_t offset);

/* Before the first read: after the header, go on at the section event in the block at `offset`. */
void log_decoder_jump_to(log_decoder *decoder, uint64_t offset);

/* Before the first read: of a section that has no sample from `from` up to `to`, give only the
 * events of its first block, and the event that ends it. */
void log_decoder_skip_outside(log_decoder *decoder, uint64_t from, uint64_t to);

/* Once finished: where the run's last whole block ends, and whether another run starts there. */
uint64_t log_decoder_end(const log_decoder *decoder, bool *run_follows);

/* Reads the next event; the first is always LOG_HEADER. Its texts and sites are valid until the
 * next call, which may follow only LOG_OK and LOG_DAMAGED. */
log_status log_decode(log_decoder *decoder, log_event *event);

/* How many outer sites the latest sample with a stack kept from its thread's previous one. */
uint32_t log_decoder_kept_sites(const log_decoder *decoder);

/* The version that the file states, as for LOG_NEWER_VERSION. */
uint32_t log_decoder_version(const log_decoder *decoder);

#endif
