/* Hash functions. All are safe in a signal handler. */
#ifndef TICKPROF_UTIL_HASH_H
#define TICKPROF_UTIL_HASH_H

#include <stddef.h>
#include <stdint.h>

#define HASH_SEED UINT64_C(0xcbf29ce484222325)

/* Folds `word` into `hash`; every input bit reaches every output bit. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
  uint64_t mixed = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  mixed = (mixed ^ (mixed >> 32)) * UINT64_C(0xd6e8feb86659fd93);
  return mixed ^ (mixed >> 32);
}

/* 64-bit FNV-1a when started from HASH_SEED. Logs store it, so it must never change. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length) {
  const unsigned char *byte = bytes;
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ byte[i]) * UINT64_C(0x100000001b3);
  return hash;
}

#endif
