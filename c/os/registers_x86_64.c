#include "os/registers.h"

#ifdef __x86_64__

machine_registers registers_of(const ucontext_t *context) {
  const greg_t *const registers = context->uc_mcontext.gregs;
  return (machine_registers){.instruction = (os_address)registers[REG_RIP],
                             .stack = (os_address)registers[REG_RSP],
                             .general = registers,
                             .count = REG_RCX + 1,
                             .slots = 8,
                             .pushed = 6,
                             .is_own = true};
}

/* Compares RCX with RIP: the `syscall` instruction leaves its return address there. */
bool returns_from_kernel(const ucontext_t *context) {
  return context->uc_mcontext.gregs[REG_RCX] == context->uc_mcontext.gregs[REG_RIP];
}

os_address unsigned_return_address(uint64_t saved) {
  return saved;
}

machine_registers registers_of_traced(const traced_registers *traced) {
  return (machine_registers){.instruction = traced->rip,
                             .stack = traced->rsp,
                             .general = traced,
                             .count = offsetof(traced_registers, orig_rax) / OS_WORD,
                             .slots = 8,
                             .pushed = 6};
}

/* The number of the system call, which an interrupt leaves negative. */
bool traced_is_in_kernel(pid_t tid, const traced_registers *traced) {
  (void)tid;
  return (int64_t)traced->orig_rax >= 0;
}

#endif
