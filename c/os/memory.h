/* Checked reads of this process's memory: a bad address gives a failure, never a fault.
 * All are safe in a signal handler, though they may change errno. */
#ifndef TICKPROF_OS_MEMORY_H
#define TICKPROF_OS_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An address in the VM. It is no pointer, because what it names may be gone. */
typedef uint64_t vm_address;

#define VM_WORD UINT64_C(8)

/* Call once before the first read, and again in a forked child. */
void vm_memory_attach(void);

bool vm_read(vm_address from, void *to, size_t size);

/* The word at `from`, or 0 if it cannot be read. */
uint64_t vm_read_word(vm_address from);

/* For memory that is known to be there. */
static inline const void *vm_pointer(vm_address address) {
  return (const void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline vm_address vm_address_of(const void *pointer) {
  return (uintptr_t)pointer;
}

/* Fields of a copied structure. */
static inline uint64_t vm_u64(const void *copy, size_t offset) {
  uint64_t value;
  __builtin_memcpy(&value, (const char *)copy + offset, sizeof value);
  return value;
}

static inline uint32_t vm_u32(const void *copy, size_t offset) {
  uint32_t value;
  __builtin_memcpy(&value, (const char *)copy + offset, sizeof value);
  return value;
}

#endif
