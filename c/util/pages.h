/* Large zeroed blocks that cost no time or memory until they are touched. Some allocators' calloc()
 * would write to all of it at once. */
#ifndef TICKPROF_UTIL_PAGES_H
#define TICKPROF_UTIL_PAGES_H

#include <stddef.h>
#include <sys/mman.h>

/* NULL when memory is short. */
static inline void *pages_allocate(size_t size) {
  void *const pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return NULL;
  madvise(pages, size, MADV_NOHUGEPAGE);
  return pages;
}

static inline void pages_free(void *pages, size_t size) {
  if (pages)
    munmap(pages, size);
}

#endif
