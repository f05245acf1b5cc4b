/* The heap that this process has below its break. Not for signal handlers. */
#ifndef TICKPROF_OS_PROGRAM_BREAK_H
#define TICKPROF_OS_PROGRAM_BREAK_H

#include "os/memory.h"

/* Where it starts; 0 unless it is readable from there to the break. */
os_address break_heap_start(void);

os_address break_now(void);

/* True if the allocator gives memory back without unmapping it. */
bool break_never_falls(void);

#endif
