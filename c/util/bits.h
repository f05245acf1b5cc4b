/* A set of numbers below a bound. It allocates: not for signal handlers. */
#ifndef TICKPROF_UTIL_BITS_H
#define TICKPROF_UTIL_BITS_H

#include <stdbool.h>
#include <stdint.h>

#include "util/pages.h"

typedef struct {
  uint64_t *words; /* NULL if memory was short */
  size_t bound;
} bits;

static inline size_t bits_size(size_t bound) {
  return (bound / 64 + 1) * sizeof(uint64_t);
}

static inline bits bits_new(size_t bound) {
  return (bits){pages_allocate(bits_size(bound)), bound};
}

static inline void bits_free(bits *set) {
  pages_free(set->words, bits_size(set->bound));
}

static inline bool bits_has(const bits *set, size_t number) {
  return number < set->bound && (set->words[number / 64] >> number % 64 & 1);
}

/* False if it was there, or is out of bounds. */
static inline bool bits_add(bits *set, size_t number) {
  if (number >= set->bound || bits_has(set, number))
    return false;
  set->words[number / 64] |= UINT64_C(1) << number % 64;
  return true;
}

/* The least member from `number` on, or the bound. */
static inline size_t bits_next(const bits *set, size_t number) {
  for (; number < set->bound; number += 64 - number % 64) {
    const uint64_t rest = set->words[number / 64] >> number % 64;
    if (rest)
      return number + (size_t)__builtin_ctzll(rest);
  }
  return set->bound;
}

#endif
