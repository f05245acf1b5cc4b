/* The fingerprint by which a log recognises a source text. */
#ifndef TICKPROF_UTIL_FILE_HASH_H
#define TICKPROF_UTIL_FILE_HASH_H

#include <stdbool.h>
#include <stdint.h>

/* Gives the hash of a file's bytes, and its time in seconds since 1970. False unless it is a
 * regular file of at most 64 MiB that can be read. */
bool file_hash(const char *path, uint64_t *hash, double *modified);

/* Likewise, but a hash of only the file's size and time. It needs no file descriptor. */
bool file_stamp(const char *path, uint64_t *stamp, double *modified);

#endif
