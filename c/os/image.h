/* Searches the code and data of an ELF image of this process, for what it exports no symbol for.
 * An image is named by any address `inside` it. */
#ifndef TICKPROF_OS_IMAGE_H
#define TICKPROF_OS_IMAGE_H

#include "os/memory.h"

typedef bool (*image_test)(os_address place, uint64_t word, void *closure);

/* The last word of writable static data that passes `test`, or 0. */
os_address image_find_static(os_address inside, image_test test, void *closure);

typedef struct {
  os_address start;
  size_t size;
  size_t library; /* its index in glibc's vector of a thread's blocks */
} image_block;

/* The calling thread's block of thread-local data, which this enters in that vector; empty if the
 * image has none. It may allocate. */
image_block image_thread_data(os_address inside);

typedef struct {
  os_address start, end;
} image_span;

/* The readable segment that holds `inside`; empty if there is none. */
image_span image_segment(os_address inside);

/* The machine code of the function that holds `inside`, by the image's unwind table; empty if that
 * has none. A part that the compiler has moved away counts as a function of its own. */
image_span image_function(os_address inside);

#endif
