/* Searches the code and data of an ELF image of this process, for what it exports no symbol for.
 * An image is named by any address `inside` it. */
#ifndef TICKPROF_OS_IMAGE_H
#define TICKPROF_OS_IMAGE_H

#include "os/memory.h"

typedef bool (*image_test)(os_address place, uint64_t word, void *closure);

/* The last word of writable static data that passes `test`, or 0. */
os_address image_find_static(os_address inside, image_test test, void *closure);

/* The start of the calling thread's thread-local data, or 0 if it has none yet. */
os_address image_thread_data(os_address inside, size_t *size);

typedef struct {
  os_address start, end;
} image_span;

/* The machine code of the function that holds `inside`, by the image's unwind table; empty if that
 * has none. A part that the compiler has moved away counts as a function of its own. */
image_span image_function(os_address inside);

#endif
