#include "os/prefetch.h"

#include <string.h>
#include <sys/uio.h>

enum {
  BLOCK = PREFETCH_BLOCK_SIZE,
  LATEST_USE = 1 << 7,
  LEAST_USES = 2, /* of eight: a block of the one call costs about a fifth of a call of its own */
};

static bool is_likely(uint8_t uses) {
  return uses & LATEST_USE || __builtin_popcount(uses) >= LEAST_USES;
}

static void add_block(prefetcher *self, os_address start) {
  self->starts[self->count] = start;
  self->is_used[self->count++] = false;
}

/* The index of the first block that does not lie below `start`. */
static uint32_t place_in(const prefetch_history *history, os_address start) {
  uint32_t at = 0;
  while (at < history->count && history->blocks[at].start < start)
    at++;
  return at;
}

/* Returns how many were read: the kernel stops at the first that cannot be. It takes neighbours
 * faster as one range. */
static uint32_t fetch_all(prefetcher *self) {
  struct iovec ranges[MAX_PREFETCH_BLOCKS];
  size_t count = 0;
  for (uint32_t i = 0; i < self->count; i++) {
    if (i == 0 || self->starts[i] != self->starts[i - 1] + BLOCK)
      ranges[count++] = (struct iovec){(void *)(uintptr_t)self->starts[i], 0}; /* NOLINT(perf*) */
    ranges[count - 1].iov_len += BLOCK;
  }
  const struct iovec copies = {self->bytes, (size_t)self->count * BLOCK};
  const ssize_t size = process_vm_readv(self->process, &copies, 1, ranges, count, 0);
  return size > 0 ? (uint32_t)(size / BLOCK) : 0;
}

void prefetch_begin(prefetcher *self, pid_t process, prefetch_history *history) {
  self->process = process;
  self->count = 0;
  for (uint32_t i = 0; i < history->count; i++)
    if (is_likely(history->blocks[i].uses))
      add_block(self, history->blocks[i].start);
  const uint32_t fetched = fetch_all(self);
  if (fetched < self->count)
    history->blocks[place_in(history, self->starts[fetched])].uses = 0; /* it has been unmapped */
  self->count = fetched;
}

/* `count` if there is no copy of it. */
static uint32_t index_of(const prefetcher *self, os_address start) {
  uint32_t at = 0;
  while (at < self->count && self->starts[at] != start)
    at++;
  return at;
}

/* Fetches the block at `start`, with those after it that are missing and begin below `end`. */
static bool fetch_missing(prefetcher *self, os_address start, os_address end) {
  size_t size = BLOCK;
  while (start + size < end && index_of(self, start + size) == self->count)
    size += BLOCK;
  if (!memory_read(self->process, start, self->bytes[self->count], size))
    return false;
  for (size_t offset = 0; offset < size; offset += BLOCK)
    add_block(self, start + offset);
  return true;
}

bool prefetch_read(prefetcher *self, os_address from, void *to, size_t size) {
  const os_address end = from + size;
  /* It may begin and end inside a block. */
  if (end <= from || size / BLOCK + 2 > MAX_PREFETCH_BLOCKS - self->count)
    return memory_read(self->process, from, to, size);
  for (os_address at = from; at < end;) {
    const size_t offset = at % BLOCK;
    const uint32_t index = index_of(self, at - offset);
    if (index == self->count && !fetch_missing(self, at - offset, end))
      return false;
    const size_t part = end - at < BLOCK - offset ? end - at : BLOCK - offset;
    memcpy((char *)to + (at - from), &self->bytes[index][offset], part);
    self->is_used[index] = true;
    at += part;
  }
  return true;
}

static void age(prefetch_history *history) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < history->count; i++)
    if (history->blocks[i].uses >>= 1)
      history->blocks[kept++] = history->blocks[i];
  history->count = kept;
}

static void note_use(prefetch_history *history, os_address start) {
  const uint32_t at = place_in(history, start);
  block_use *const block = &history->blocks[at];
  if (at < history->count && block->start == start) {
    block->uses |= LATEST_USE;
  } else if (history->count < MAX_PREFETCH_BLOCKS) {
    memmove(block + 1, block, (history->count++ - at) * sizeof *block);
    *block = (block_use){start, LATEST_USE};
  }
}

void prefetch_learn(const prefetcher *self, prefetch_history *history) {
  age(history);
  for (uint32_t i = 0; i < self->count; i++)
    if (self->is_used[i])
      note_use(history, self->starts[i]);
}
