#include "os/registers.h"

#if !defined(__x86_64__) && !defined(__aarch64__)

machine_registers registers_of(const ucontext_t *context) {
  (void)context;
  return (machine_registers){0};
}

bool returns_from_kernel(const ucontext_t *context) {
  (void)context;
  return false;
}

os_address unsigned_return_address(uint64_t saved) {
  return saved;
}

machine_registers registers_of_traced(const traced_registers *traced) {
  (void)traced;
  return (machine_registers){0};
}

bool traced_is_in_kernel(pid_t tid, const traced_registers *traced) {
  (void)tid;
  (void)traced;
  return false;
}

#endif
