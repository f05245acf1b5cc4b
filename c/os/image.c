#include "os/image.h"

#include <SWI-Prolog.h>
#include <link.h>

static int keep_if_prolog(struct dl_phdr_info *object, size_t size, void *found) {
  (void)size;
  const vm_address inside = vm_address_of(_PL_atoms()) - object->dlpi_addr;
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *const segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && inside - segment->p_vaddr < segment->p_memsz) {
      *(struct dl_phdr_info *)found = *object;
      return 1;
    }
  }
  return 0;
}

static struct dl_phdr_info prolog_image(void) {
  struct dl_phdr_info image = {0};
  dl_iterate_phdr(keep_if_prolog, &image);
  return image;
}

vm_address image_find_static(image_test test, const void *closure) {
  const struct dl_phdr_info image = prolog_image();
  for (size_t i = 0; i < image.dlpi_phnum; i++) {
    const ElfW(Phdr) *const segment = &image.dlpi_phdr[i];
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
      continue;
    const vm_address start = image.dlpi_addr + segment->p_vaddr;
    const vm_address end = start + segment->p_memsz;
    for (vm_address at = (start + VM_WORD - 1) & -VM_WORD; at + VM_WORD <= end; at += VM_WORD)
      if (test(at, vm_u64(vm_pointer(at), 0), closure))
        return at;
  }
  return 0;
}

vm_address image_thread_data(size_t *size) {
  const struct dl_phdr_info image = prolog_image();
  *size = 0;
  for (size_t i = 0; i < image.dlpi_phnum; i++)
    if (image.dlpi_phdr[i].p_type == PT_TLS)
      *size = image.dlpi_phdr[i].p_memsz;
  return vm_address_of(image.dlpi_tls_data);
}
