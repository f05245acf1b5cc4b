/* Checked reads for a thread that has been stopped, in as few system calls as can be. One call
 * fetches the blocks of memory that its recent stops have needed. Any other block is fetched when
 * it is asked for, so a wrong guess costs time, and changes no result.
 *
 * A read gives the bytes as they were at some moment since prefetch_begin(). For one caller at a
 * time. */
#ifndef TICKPROF_OS_PREFETCH_H
#define TICKPROF_OS_PREFETCH_H

#include "os/memory.h"

enum {
  PREFETCH_BLOCK_SIZE = 2048, /* part of one page; copying it costs about as much as finding it */
  MAX_PREFETCH_BLOCKS = 256,  /* they are searched one by one; further reads keep no copy */
};

typedef struct {
  os_address start;
  uint8_t uses; /* a bit for each recent stop that needed it, the latest at the top */
} block_use;

/* What one thread's stops have needed. Zeroed, it has nothing. */
typedef struct {
  uint32_t count;
  block_use blocks[MAX_PREFETCH_BLOCKS]; /* by address */
} prefetch_history;

typedef struct {
  pid_t process;
  uint32_t count;
  os_address starts[MAX_PREFETCH_BLOCKS];
  bool is_used[MAX_PREFETCH_BLOCKS];
  _Alignas(64) char bytes[MAX_PREFETCH_BLOCKS][PREFETCH_BLOCK_SIZE];
} prefetcher;

/* Drops all copies, and fetches the blocks that are likely to be needed. */
void prefetch_begin(prefetcher *self, pid_t process, prefetch_history *history);

/* As memory_read(). */
bool prefetch_read(prefetcher *self, os_address from, void *to, size_t size);

/* Notes which blocks have been read since prefetch_begin(). */
void prefetch_learn(const prefetcher *self, prefetch_history *history);

#endif
