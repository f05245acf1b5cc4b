/* Checked reads of a process's memory: a bad address gives a failure, never a fault.
 * All are safe in a signal handler, though they may change errno. */
#ifndef TICKPROF_OS_MEMORY_H
#define TICKPROF_OS_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* An address in some process. It is no pointer, because what it names may be gone. */
typedef uint64_t os_address;

#define OS_WORD UINT64_C(8)

bool memory_read(pid_t process, os_address from, void *to, size_t size);

/* Fills `2 * size` bytes with two readings, one after the other, in one system call. */
bool memory_read_twice(pid_t process, os_address from, void *to, size_t size);

/* Parts of this process that stay mapped to its end. A read there needs no system call, which costs
 * a hundred times as much. */
typedef enum { LASTING_HEAP, LASTING_STATIC_DATA, LASTING_CONSTANTS, LASTING_PARTS } lasting_part;

/* Says which process this is: at first, and again after a fork. */
void memory_set_own_process(pid_t process);

/* A part keeps its start. */
void memory_set_lasting(lasting_part part, os_address start, os_address end);

bool memory_is_lasting(pid_t process, os_address from, size_t size);

/* The word at `from`, or 0 if it cannot be read. */
uint64_t memory_read_word(pid_t process, os_address from);

/* For memory of this process that is known to be there. */
static inline const void *os_pointer(os_address address) {
  return (const void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline os_address os_address_of(const void *pointer) {
  return (uintptr_t)pointer;
}

/* Fields of a copied structure. */
static inline uint64_t load_u64(const void *copy, size_t offset) {
  uint64_t value;
  __builtin_memcpy(&value, (const char *)copy + offset, sizeof value);
  return value;
}

static inline uint32_t load_u32(const void *copy, size_t offset) {
  uint32_t value;
  __builtin_memcpy(&value, (const char *)copy + offset, sizeof value);
  return value;
}

#endif
