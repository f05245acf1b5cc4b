#include "os/registers.h"

#ifdef __aarch64__

#include <unistd.h>

enum { FRAME_POINTER = 29, LINK_REGISTER = 30 };

#define SYSTEM_CALL UINT32_C(0xd4000001) /* svc #0 */

/* A function's variables may lie above its frame record and the ten registers that it saves. */
static machine_registers registers_in(const unsigned long long *general, os_address instruction,
                                      os_address stack, bool is_own) {
  return (machine_registers){.instruction = instruction,
                             .stack = stack,
                             .general = general,
                             .count = FRAME_POINTER,
                             .slots = MAX_STACK_SLOTS,
                             .pushed = 10,
                             .has_link = true,
                             .link = unsigned_return_address(general[LINK_REGISTER]),
                             .frame = general[FRAME_POINTER],
                             .is_own = is_own};
}

/* No register shows a system call, so this reads the code. The thread is just past the call, or
 * back at it if the kernel will repeat it. */
static bool is_at_system_call(pid_t process, os_address instruction) {
  uint32_t code[2];
  return memory_read(process, instruction - sizeof code[0], code, sizeof code) &&
         (code[0] == SYSTEM_CALL || code[1] == SYSTEM_CALL);
}

machine_registers registers_of(const ucontext_t *context) {
  const mcontext_t *const machine = &context->uc_mcontext;
  return registers_in(machine->regs, machine->pc, machine->sp, true);
}

bool returns_from_kernel(const ucontext_t *context) {
  return is_at_system_call(getpid(), context->uc_mcontext.pc);
}

/* `hint 7` is XPACLRI, which does nothing on a processor that cannot sign. */
os_address unsigned_return_address(uint64_t saved) {
  __asm__("mov x30, %0\n\thint 7\n\tmov %0, x30" : "+r"(saved) : : "x30");
  return saved;
}

machine_registers registers_of_traced(const traced_registers *traced) {
  return registers_in(traced->regs, traced->pc, traced->sp, false);
}

/* The kernel has forgotten the call's number by the time that the thread stops. */
bool traced_is_in_kernel(pid_t tid, const traced_registers *traced) {
  return is_at_system_call(tid, traced->pc);
}

#endif
