/* Reads a log file as a series of checked blocks. */
#ifndef TICKPROF_LOG_BLOCKS_H
#define TICKPROF_LOG_BLOCKS_H

#include <stdbool.h>
#include <stdio.h>

#include "log/event.h"
#include "log/status.h"

/* Opens a regular file, and refuses anything else without waiting for it. */
log_status log_open(const char *path, FILE **file);

/* Reads the signature. Sets `version` for LOG_OK and LOG_NEWER_VERSION. */
log_status log_read_preamble(FILE *file, uint32_t *version);

/* Reads the events of the next block. After LOG_DAMAGED the file is past the damage. */
log_status log_read_block(FILE *file, uint8_t events[LOG_MAX_BLOCK], size_t *length);

/* Passes over blocks by their frames alone, and stops before one that starts with a section event.
 * False, with the file at any place, if a header, a damaged frame or the end comes first. */
bool log_find_section_end(FILE *file);

#endif
