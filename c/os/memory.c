#include "os/memory.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/uio.h>

/* Linux maps nothing this low, so small integers are refused without a system call. */
enum { LOWEST_ADDRESS = 4096 };

static _Atomic pid_t own_process;
static struct { _Atomic os_address start, end; } lasting[LASTING_PARTS];

void memory_set_own_process(pid_t process) {
  own_process = process;
}

void memory_set_lasting(lasting_part part, os_address start, os_address end) {
  lasting[part].start = start;
  lasting[part].end = end;
}

bool memory_is_lasting(pid_t process, os_address from, size_t size) {
  for (size_t part = 0; part < LASTING_PARTS && process == own_process; part++) {
    const os_address end = lasting[part].end; /* first, since it is set last */
    if (from >= lasting[part].start && from < end && size <= end - from)
      return true;
  }
  return false;
}

/* The fence keeps whatever is read next, such as a check that the thread has not run, after this
 * read. A system call promises no order, and arm64 keeps none by itself. */
static bool read_copies(pid_t process, os_address from, void *to, size_t size, size_t copies) {
  if (memory_is_lasting(process, from, size)) {
    for (size_t copy = 0; copy < copies; copy++) {
      memcpy((char *)to + copy * size, os_pointer(from), size);
      atomic_thread_fence(memory_order_acquire);
    }
    return true;
  }
  const struct iovec local = {to, copies * size};
  const struct iovec remote = {(void *)(uintptr_t)from, size}; /* NOLINT(performance-*) */
  const bool is_read = from >= LOWEST_ADDRESS &&
                       process_vm_readv(process, &local, 1, (struct iovec[]){remote, remote},
                                        copies, 0) == (ssize_t)local.iov_len;
  atomic_thread_fence(memory_order_acquire);
  return is_read;
}

bool memory_read(pid_t process, os_address from, void *to, size_t size) {
  return read_copies(process, from, to, size, 1);
}

bool memory_read_twice(pid_t process, os_address from, void *to, size_t size) {
  return read_copies(process, from, to, size, 2);
}

uint64_t memory_read_word(pid_t process, os_address from) {
  uint64_t word = 0;
  return memory_read(process, from, &word, sizeof word) ? word : 0;
}
