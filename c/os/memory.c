#include "os/memory.h"

#include <sys/uio.h>

/* Linux maps nothing this low, so small integers are refused without a system call. */
enum { LOWEST_ADDRESS = 4096 };

bool memory_read(pid_t process, os_address from, void *to, size_t size) {
  const struct iovec local = {to, size};
  const struct iovec remote = {(void *)(uintptr_t)from, size}; /* NOLINT(performance-*) */
  return from >= LOWEST_ADDRESS &&
         process_vm_readv(process, &local, 1, &remote, 1, 0) == (ssize_t)size;
}

bool memory_read_twice(pid_t process, os_address from, void *to, size_t size) {
  const struct iovec local = {to, 2 * size};
  const struct iovec remote = {(void *)(uintptr_t)from, size}; /* NOLINT(performance-*) */
  return from >= LOWEST_ADDRESS &&
         process_vm_readv(process, &local, 1, (struct iovec[]){remote, remote}, 2, 0) ==
             (ssize_t)local.iov_len;
}

uint64_t memory_read_word(pid_t process, os_address from) {
  uint64_t word = 0;
  return memory_read(process, from, &word, sizeof word) ? word : 0;
}
