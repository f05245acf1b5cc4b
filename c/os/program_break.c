#include "os/program_break.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

os_address break_now(void) {
  return os_address_of(sbrk(0));
}

/* A fork, among other things, splits the heap into several mappings. */
os_address break_heap_start(void) {
  const os_address last = break_now() - 1;
  FILE *const maps = fopen("/proc/self/maps", "re");
  if (!maps)
    return 0;
  os_address start = 0;
  os_address end = 0;
  for (char line[256]; end <= last && fgets(line, sizeof line, maps);) {
    if (!strstr(line, " rw-p ") || !strstr(line, " [heap]\n"))
      continue;
    char *rest;
    const os_address next = strtoull(line, &rest, 16);
    start = next == end ? start : next;
    end = strtoull(rest + 1, NULL, 16);
  }
  (void)fclose(maps);
  return start <= last && last < end ? start : 0;
}

/* That is tcmalloc, which Prolog is built with where it is found. */
bool break_never_falls(void) {
  const void *const allocator = dlsym(RTLD_DEFAULT, "tc_malloc");
  return allocator && allocator == dlsym(RTLD_DEFAULT, "malloc");
}
