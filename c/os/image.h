/* Searches the static and thread-local data of libswipl, which exports no symbols for them.
 * Private to c/vm. */
#ifndef TICKPROF_OS_IMAGE_H
#define TICKPROF_OS_IMAGE_H

#include "os/memory.h"

typedef bool (*image_test)(vm_address place, uint64_t word, const void *closure);

/* The first word of writable static data that passes `test`, or 0. */
vm_address image_find_static(image_test test, const void *closure);

/* The start of the calling thread's thread-local data, or 0 if it has none yet. */
vm_address image_thread_data(size_t *size);

#endif
