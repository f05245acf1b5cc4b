/* A vector of records with distinct keys. A record's key is its first bytes, and has no padding. */
#ifndef TICKPROF_UTIL_INTERNER_H
#define TICKPROF_UTIL_INTERNER_H

#include "util/map.h"
#include "util/vector.h"

typedef struct {
  vector records;
  size_t key_size; /* a multiple of 4 */
  map number_of_hash;
} interner;

#define INTERNER_OF(type, key_bytes)                                                               \
  ((interner){.records = VECTOR_OF(type), .key_size = (key_bytes)})

/* The number of the record with this one's key; a copy is added if there is none. 0 when memory is
 * short. Records may move. */
uint32_t intern(interner *set, const void *record);

/* Frees the records and leaves the set empty. */
void interner_clear(interner *set);

#endif
