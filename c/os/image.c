#include "os/image.h"

#include <link.h>

typedef struct {
  os_address inside;
  struct dl_phdr_info found;
} image_search;

static int keep_if_wanted(struct dl_phdr_info *object, size_t size, void *closure) {
  image_search *const search = closure;
  (void)size;
  const os_address inside = search->inside - object->dlpi_addr;
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *const segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && inside - segment->p_vaddr < segment->p_memsz) {
      search->found = *object;
      return 1;
    }
  }
  return 0;
}

static struct dl_phdr_info image_at(os_address inside) {
  image_search search = {.inside = inside};
  dl_iterate_phdr(keep_if_wanted, &search);
  return search.found;
}

os_address image_find_static(os_address inside, image_test test, void *closure) {
  const struct dl_phdr_info image = image_at(inside);
  for (size_t i = 0; i < image.dlpi_phnum; i++) {
    const ElfW(Phdr) *const segment = &image.dlpi_phdr[i];
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
      continue;
    const os_address start = image.dlpi_addr + segment->p_vaddr;
    const os_address end = start + segment->p_memsz;
    for (os_address at = (start + OS_WORD - 1) & -OS_WORD; at + OS_WORD <= end; at += OS_WORD)
      if (test(at, load_u64(os_pointer(at), 0), closure))
        return at;
  }
  return 0;
}

os_address image_thread_data(os_address inside, size_t *size) {
  const struct dl_phdr_info image = image_at(inside);
  *size = 0;
  for (size_t i = 0; i < image.dlpi_phnum; i++)
    if (image.dlpi_phdr[i].p_type == PT_TLS)
      *size = image.dlpi_phdr[i].p_memsz;
  return os_address_of(image.dlpi_tls_data);
}
