#include "os/registers.h"

#ifdef __x86_64__

machine_registers registers_of(const ucontext_t *context) {
  const greg_t *const registers = context->uc_mcontext.gregs;
  return (machine_registers){.instruction = (os_address)registers[REG_RIP],
                             .stack = (os_address)registers[REG_RSP],
                             .general = registers,
                             .count = REG_RCX + 1,
                             .pushed = 6};
}

/* Compares RCX with RIP: the `syscall` instruction leaves its return address there. */
bool returns_from_kernel(const ucontext_t *context) {
  return context->uc_mcontext.gregs[REG_RCX] == context->uc_mcontext.gregs[REG_RIP];
}

#endif
