/* A hash map from 64-bit keys to 64-bit values. It allocates: not for signal handlers. */
#ifndef TICKPROF_UTIL_MAP_H
#define TICKPROF_UTIL_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t key;
  uint64_t value; /* 0 marks a free slot */
} map_slot;

/* A zeroed map is empty and ready for use. */
typedef struct {
  map_slot *slots;
  size_t capacity;
  size_t count;
} map;

/* The value under `key`, or 0. */
uint64_t map_get(const map *table, uint64_t key);

/* Adds or replaces. `value` must not be 0. False when memory is short. */
bool map_put(map *table, uint64_t key, uint64_t value);

void map_remove(map *table, uint64_t key);

/* Frees the slots and leaves the map empty. */
void map_clear(map *table);

#endif
