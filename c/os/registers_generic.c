#include "os/registers.h"

#ifndef __x86_64__

machine_registers registers_of(const ucontext_t *context) {
  (void)context;
  return (machine_registers){0};
}

bool returns_from_kernel(const ucontext_t *context) {
  (void)context;
  return false;
}

machine_registers registers_of_traced(const traced_registers *traced) {
  (void)traced;
  return (machine_registers){0};
}

bool traced_is_in_kernel(const traced_registers *traced) {
  (void)traced;
  return false;
}

#endif
