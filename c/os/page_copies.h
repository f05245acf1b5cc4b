/* Checked reads that keep a copy of each page that they touch. A system call costs as much for a
 * word as for a page, and what is read together mostly lies together.
 *
 * A read gives the bytes as they were at some moment since page_copies_forget(). Two pages may be
 * of different moments, in either order. For one thread at a time. */
#ifndef TICKPROF_OS_PAGE_COPIES_H
#define TICKPROF_OS_PAGE_COPIES_H

#include "os/memory.h"

enum {
  COPIED_PAGE_SIZE = 1024,  /* copying this much costs little beside the system call */
  MAX_COPIED_PAGES = 1024,  /* bounds the writer's memory */
  COPIED_PAGE_HINTS = 8192, /* many for each page, so that two seldom share one */
};

/* Zeroed, it has none. Memory is touched only as pages are copied. */
typedef struct {
  uint32_t count;
  uint16_t hints[COPIED_PAGE_HINTS]; /* by a hash of the address: where that page may be */
  os_address starts[MAX_COPIED_PAGES];
  uint64_t torn[MAX_COPIED_PAGES]; /* a bit for each 64th that changed while it was copied */
  char bytes[MAX_COPIED_PAGES + 1][COPIED_PAGE_SIZE];
} page_copies;

static inline void page_copies_forget(page_copies *self) {
  self->count = 0;
}

/* The bytes as they all were at one moment, valid until the next call. NULL if they cannot be read,
 * lie in two pages, were changing, or are lasting and so need no copy. */
const void *page_copies_at(page_copies *self, pid_t process, os_address from, size_t size);

/* As memory_read(), from a copy if there can be one. */
bool page_copies_read(page_copies *self, pid_t process, os_address from, void *to, size_t size);

#endif
