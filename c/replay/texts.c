#include "replay/texts.h"

#include <stdlib.h>
#include <string.h>

#include "util/hash.h"

typedef struct {
  unsigned char *bytes;
  size_t length;
} owned_text;

text_pool texts_empty(void) {
  return (text_pool){.texts = VECTOR_OF(owned_text)};
}

/* The length of the character at `bytes`, or 0 if it is not well formed. */
static size_t character_length(const unsigned char *bytes, size_t available) {
  static const uint32_t lowest_of_length[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  if (bytes[0] < 0x80)
    return 1;
  const size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
  if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || length > available)
    return 0;
  uint32_t point = bytes[0] & (0x7fU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
    point = point << 6 | (bytes[i] & 0x3fU);
  }
  const bool surrogate = point >= 0xd800 && point <= 0xdfff;
  return point >= lowest_of_length[length] && point <= 0x10ffff && !surrogate ? length : 0;
}

static owned_text valid_copy(log_text text) {
  const owned_text copy = {malloc(text.length + 1), text.length};
  if (!copy.bytes || text.length == 0)
    return copy;
  memcpy(copy.bytes, text.bytes, text.length);
  for (size_t at = 0; at < copy.length;) {
    const size_t length = character_length(copy.bytes + at, copy.length - at);
    if (length == 0)
      copy.bytes[at++] = '?';
    at += length;
  }
  return copy;
}

uint32_t texts_intern(text_pool *pool, log_text text) {
  const owned_text copy = valid_copy(text);
  if (!copy.bytes)
    return 0;
  uint64_t hash = hash_bytes(HASH_SEED, copy.bytes, copy.length);
  uint32_t number;
  for (; (number = (uint32_t)map_get(&pool->number_of_hash, hash)) != 0; hash++) {
    const log_text known = texts_get(pool, number);
    if (known.length == copy.length && memcmp(known.bytes, copy.bytes, copy.length) == 0) {
      free(copy.bytes);
      return number;
    }
  }
  number = vector_add(&pool->texts, &copy);
  if (!number)
    free(copy.bytes);
  return number && map_put(&pool->number_of_hash, hash, number) ? number : 0;
}

log_text texts_get(const text_pool *pool, uint32_t number) {
  const owned_text *const text = vector_at(&pool->texts, number);
  return (log_text){(const char *)text->bytes, text->length};
}

void texts_clear(text_pool *pool) {
  for (uint32_t number = 1; number <= pool->texts.count; number++) {
    const owned_text *const text = vector_at(&pool->texts, number);
    free(text->bytes);
  }
  vector_clear(&pool->texts);
  map_clear(&pool->number_of_hash);
}
