#include "os/page_copies.h"

#include <string.h>

#include "util/hash.h"

/* A bit of one word for each part. */
enum { PARTS = 64, PART_SIZE = COPIED_PAGE_SIZE / PARTS };

_Static_assert(MAX_COPIED_PAGES - 1 <= UINT16_MAX, "a hint can name every page");

/* Reads the page twice, into its own place and the next. What is the same in both was all there at
 * the moment between them. */
static bool add_page(page_copies *self, pid_t process, os_address start) {
  const char *const first = self->bytes[self->count];
  const char *const second = self->bytes[self->count + 1];
  if (!memory_read_twice(process, start, &self->bytes[self->count], COPIED_PAGE_SIZE))
    return false;
  uint64_t torn = 0;
  if (memcmp(first, second, COPIED_PAGE_SIZE) != 0)
    for (size_t part = 0; part < PARTS; part++)
      if (memcmp(first + part * PART_SIZE, second + part * PART_SIZE, PART_SIZE) != 0)
        torn |= UINT64_C(1) << part;
  self->starts[self->count] = start;
  self->torn[self->count++] = torn;
  return true;
}

const void *page_copies_at(page_copies *self, pid_t process, os_address from, size_t size) {
  const size_t offset = from % COPIED_PAGE_SIZE;
  const os_address start = from - offset;
  if (size == 0 || size > COPIED_PAGE_SIZE - offset || memory_is_lasting(process, from, size))
    return NULL;
  uint16_t *const hint = &self->hints[hash_word(HASH_SEED, start) % COPIED_PAGE_HINTS];
  if (*hint >= self->count || self->starts[*hint] != start) {
    self->count %= MAX_COPIED_PAGES;
    if (!add_page(self, process, start))
      return NULL;
    *hint = (uint16_t)(self->count - 1);
  }
  const uint64_t parts = UINT64_MAX << offset / PART_SIZE &
                         UINT64_MAX >> (PARTS - 1 - (offset + size - 1) / PART_SIZE);
  return self->torn[*hint] & parts ? NULL : &self->bytes[*hint][offset];
}

bool page_copies_read(page_copies *self, pid_t process, os_address from, void *to, size_t size) {
  const void *const copy = page_copies_at(self, process, from, size);
  if (copy)
    memcpy(to, copy, size);
  return copy || memory_read(process, from, to, size);
}
