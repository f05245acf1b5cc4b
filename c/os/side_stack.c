#include "os/side_stack.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) || defined(__aarch64__)

#define STACK_BITS 16
#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)
#define FOR_ASSEMBLY __attribute__((used, visibility("hidden")))

/* Only the pages that are touched take memory. */
FOR_ASSEMBLY _Alignas(16) uint8_t side_stack_memory[SIDE_STACKS][1 << STACK_BITS];
FOR_ASSEMBLY atomic_uchar side_stack_taken[SIDE_STACKS];
FOR_ASSEMBLY _Atomic(signal_handler *) side_stack_handler;

/* Takes the first free stack, calls the handler on it, and frees it after leaving it. It is in
 * assembly because even a compiler's prologue could overflow. */
__attribute__((visibility("hidden"))) signal_handler side_stack_switch;

__asm__(".pushsection .text\n"
        ".equ .Lstacks, " TEXT_OF(SIDE_STACKS) "\n.equ .Lbits, " TEXT_OF(STACK_BITS));

__asm__(".p2align 4\n"
        ".globl side_stack_switch\n"
        ".hidden side_stack_switch\n"
        ".type side_stack_switch, %function\n"
        "side_stack_switch:\n"
        "   .cfi_startproc\n"
#ifdef __x86_64__
        "   endbr64\n"
        "   lea side_stack_taken(%rip), %r8\n"
        "   lea side_stack_memory(%rip), %r9\n"
        "   mov $.Lstacks, %ecx\n"
        "1: add $(1 << .Lbits), %r9\n"
        "   mov $1, %al\n"
        "   xchg %al, (%r8)\n"
        "   test %al, %al\n"
        "   jz 2f\n"
        "   inc %r8\n"
        "   loop 1b\n"
        "   jmp *side_stack_handler(%rip)\n"
        "2: mov %rbx, -16(%r9)\n"
        "   mov %r8, -8(%r9)\n"
        "   mov %rsp, %rbx\n"
        "   .cfi_def_cfa_register %rbx\n"
        "   lea -16(%r9), %rsp\n"
        "   call *side_stack_handler(%rip)\n"
        "   pop %rax\n"
        "   pop %r8\n"
        "   mov %rbx, %rsp\n"
        "   .cfi_def_cfa_register %rsp\n"
        "   mov %rax, %rbx\n"
        "   movb $0, (%r8)\n"
        "   ret\n"
#else
        "   hint 34\n" /* bti c */
        "   adrp x16, side_stack_handler\n"
        "   ldr x16, [x16, :lo12:side_stack_handler]\n"
        "   adrp x9, side_stack_taken\n"
        "   add x9, x9, :lo12:side_stack_taken\n"
        "   adrp x10, side_stack_memory\n"
        "   add x10, x10, :lo12:side_stack_memory\n"
        "   mov w11, .Lstacks\n"
        "   mov w12, 1\n"
        "1: add x10, x10, (1 << .Lbits)\n"
        "2: ldaxrb w13, [x9]\n"
        "   stxrb w14, w12, [x9]\n"
        "   cbnz w14, 2b\n"
        "   cbz w13, 3f\n"
        "   add x9, x9, 1\n"
        "   subs w11, w11, 1\n"
        "   b.ne 1b\n"
        "   br x16\n"
        "3: stp x19, x20, [x10, -32]!\n"
        "   str x9, [x10, 16]\n"
        "   mov x19, sp\n"
        "   .cfi_def_cfa_register x19\n"
        "   mov x20, x30\n"
        "   .cfi_register x30, x20\n"
        "   mov sp, x10\n"
        "   blr x16\n"
        "   mov x30, x20\n"
        "   .cfi_restore x30\n"
        "   ldp x10, x20, [sp]\n"
        "   ldr x9, [sp, 16]\n"
        "   mov sp, x19\n"
        "   .cfi_def_cfa_register sp\n"
        "   mov x19, x10\n"
        "   stlrb wzr, [x9]\n"
        "   ret\n"
#endif
        "   .cfi_endproc\n"
        ".size side_stack_switch, . - side_stack_switch\n"
        ".popsection");

signal_handler *side_stack_entry(signal_handler *handler) {
  side_stack_handler = handler;
  return side_stack_switch;
}

void side_stack_forget(void) {
  for (size_t i = 0; i < SIDE_STACKS; i++)
    side_stack_taken[i] = 0;
}

#else

signal_handler *side_stack_entry(signal_handler *handler) {
  return handler;
}

void side_stack_forget(void) {
}

#endif
