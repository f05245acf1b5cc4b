/* Large zeroed blocks that cost no time or memory until they are touched. Some allocators' calloc()
 * would write to all of it at once. */
#ifndef TICKPROF_UTIL_PAGES_H
#define TICKPROF_UTIL_PAGES_H

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

/* NULL when memory is short. */
static inline void *pages_allocate(size_t size) {
  void *const pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return NULL;
  madvise(pages, size, MADV_NOHUGEPAGE);
  return pages;
}

/* Gives pages their memory now, where the kernel can. A fault for each costs ten times as much. */
static inline void pages_populate(void *start, size_t size) {
  enum { POPULATE_WRITE = 23, PAGE = 4096 }; /* older headers lack the first */
  const size_t before = (uintptr_t)start % PAGE;
  madvise((char *)start - before, before + size, POPULATE_WRITE);
}

static inline void pages_free(void *pages, size_t size) {
  if (pages)
    munmap(pages, size);
}

#endif
