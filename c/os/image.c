#include "os/image.h"

#include <link.h>
#include <string.h>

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
  for (size_t i = image.dlpi_phnum; i-- > 0;) {
    const ElfW(Phdr) *const segment = &image.dlpi_phdr[i];
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
      continue;
    const os_address start = image.dlpi_addr + segment->p_vaddr;
    const os_address end = start + segment->p_memsz;
    /* From the end, where the variables lie. The constant tables before them are full of pointers.
     */
    for (os_address at = (end & -OS_WORD) - OS_WORD; at >= start; at -= OS_WORD)
      if (test(at, load_u64(os_pointer(at), 0), closure))
        return at;
  }
  return 0;
}

image_span image_segment(os_address inside) {
  const struct dl_phdr_info image = image_at(inside);
  for (size_t i = 0; i < image.dlpi_phnum; i++) {
    const ElfW(Phdr) *const segment = &image.dlpi_phdr[i];
    const os_address start = image.dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && (segment->p_flags & PF_R) &&
        inside - start < segment->p_memsz)
      return (image_span){start, start + segment->p_memsz};
  }
  return (image_span){0};
}

/* The ELF ABI's __tls_get_addr(), which no header declares. It takes a library and an offset. */
void *thread_data_address(const size_t place[2]) __asm__("__tls_get_addr");

image_block image_thread_data(os_address inside) {
  const struct dl_phdr_info image = image_at(inside);
  const size_t place[2] = {image.dlpi_tls_modid, 0};
  for (size_t i = 0; i < image.dlpi_phnum; i++)
    if (image.dlpi_phdr[i].p_type == PT_TLS)
      return (image_block){os_address_of(thread_data_address(place)), image.dlpi_phdr[i].p_memsz,
                           image.dlpi_tls_modid};
  return (image_block){0};
}

/* .eh_frame_hdr: a version, three encodings, a pointer and a count. Then, for each function, the
 * distances from this header to its code and to its record, which holds the code's size. */
enum { UNWIND_COUNT = 8, UNWIND_ENTRIES = 12, UNWIND_ENTRY_SIZE = 8, UNWIND_RECORD_CODE_SIZE = 12 };
static const unsigned char unwind_format[] = {1, 0x1b, 0x03, 0x3b}; /* every field has 32 bits */

static os_address unwind_address(os_address table, size_t offset) {
  return table + (os_address)(int64_t)(int32_t)load_u32(os_pointer(table), offset);
}

static image_span function_in(os_address table, os_address inside) {
  if (memcmp(os_pointer(table), unwind_format, sizeof unwind_format) != 0)
    return (image_span){0};
  for (size_t i = load_u32(os_pointer(table), UNWIND_COUNT); i-- > 0;) {
    const size_t entry = UNWIND_ENTRIES + i * UNWIND_ENTRY_SIZE;
    const os_address start = unwind_address(table, entry);
    if (start > inside)
      continue;
    const os_address record = unwind_address(table, entry + sizeof(int32_t));
    const os_address end = start + load_u32(os_pointer(record), UNWIND_RECORD_CODE_SIZE);
    return inside < end ? (image_span){start, end} : (image_span){0};
  }
  return (image_span){0};
}

image_span image_function(os_address inside) {
  const struct dl_phdr_info image = image_at(inside);
  for (size_t i = 0; i < image.dlpi_phnum; i++)
    if (image.dlpi_phdr[i].p_type == PT_GNU_EH_FRAME)
      return function_in(image.dlpi_addr + image.dlpi_phdr[i].p_vaddr, inside);
  return (image_span){0};
}
