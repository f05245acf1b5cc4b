#include "vm/registers.h"

#include <stdatomic.h>

#include "vm/instructions.h"

#ifdef __x86_64__

enum {
  REGISTERS = REG_RCX + 1,
  SLOTS = 8,
  PLACES = REGISTERS + SLOTS,
  PUSHED = 6,         /* registers that a function may save just under its return address */
  HELPER_WORDS = 256, /* of C stack that are searched for the main loop's frame */
  SMALLEST_PAGE = 4096,
  ENOUGH_VOTES = 1000,
};

static atomic_uint votes[PLACES];
static atomic_uint leader;

static vm_address value_at(unsigned place, const greg_t *registers, const uint64_t *slots) {
  return place < REGISTERS ? (vm_address)registers[place] : slots[place - REGISTERS];
}

static void vote(const greg_t *registers, const uint64_t *slots, vm_address clause, uint64_t size) {
  for (unsigned place = 0; place < PLACES && votes[leader] < ENOUGH_VOTES; place++)
    if (value_at(place, registers, slots) - clause - 1 < size && ++votes[place] > votes[leader])
      leader = place;
}

static bool find_main_loop(const uint64_t *stack, size_t words, size_t *top) {
  for (*top = 0; *top + SLOTS < words; ++*top)
    if (vm_is_interpreter(stack[*top]))
      return true;
  return false;
}

/* A helper function has been called from the main loop, whose frame starts at its return address.
 */
static vm_address pc_under_helper(const greg_t *registers, vm_address clause, uint64_t size) {
  /* The rest of the stack's current page is surely there, and mostly enough. */
  const vm_address pointer = (vm_address)registers[REG_RSP];
  const uint64_t *stack = vm_pointer(pointer);
  size_t top;
  uint64_t copy[HELPER_WORDS];
  const size_t in_page = (SMALLEST_PAGE - pointer % SMALLEST_PAGE) / VM_WORD;
  if (!find_main_loop(stack, in_page < HELPER_WORDS ? in_page : HELPER_WORDS, &top)) {
    stack = copy;
    if (in_page >= HELPER_WORDS || !vm_read(pointer, copy, sizeof copy) ||
        !find_main_loop(copy, HELPER_WORDS, &top))
      return 0;
  }
  const unsigned place = leader;
  for (size_t below = 1; place < REGISTERS && below <= PUSHED && below <= top; below++)
    if (stack[top - below] - clause - 1 < size)
      return stack[top - below];
  return value_at(place, registers, &stack[top + 1]);
}

vm_address vm_interrupted_pc(const ucontext_t *context, vm_address clause, uint64_t size) {
  const greg_t *const registers = context->uc_mcontext.gregs;
  if (!vm_is_interpreter((vm_address)registers[REG_RIP]))
    return votes[leader] ? pc_under_helper(registers, clause, size) : 0;
  const uint64_t *const slots = vm_pointer((vm_address)registers[REG_RSP]);
  vote(registers, slots, clause, size);
  return votes[leader] ? value_at(leader, registers, slots) : 0;
}

#else

vm_address vm_interrupted_pc(const ucontext_t *context, vm_address clause, uint64_t size) {
  (void)context;
  (void)clause;
  (void)size;
  return 0;
}

#endif
