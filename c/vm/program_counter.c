#include "vm/program_counter.h"

#include <stdatomic.h>

#include "vm/instructions.h"

enum {
  SLOTS = 8,
  PLACES = MAX_REGISTERS + SLOTS,
  HELPER_WORDS = 256, /* of C stack that are searched for the main loop's frame */
  SMALLEST_PAGE = 4096,
  ENOUGH_VOTES = 1000,
};

static atomic_uint votes[PLACES];
static atomic_uint leader;

static vm_address value_at(unsigned place, const machine_registers *registers,
                           const uint64_t *slots) {
  return place < registers->count ? load_u64(registers->general, place * VM_WORD)
                                  : slots[place - registers->count];
}

static void vote(const machine_registers *registers, const uint64_t *slots, vm_address clause,
                 uint64_t size) {
  for (unsigned place = 0; place < registers->count + SLOTS && votes[leader] < ENOUGH_VOTES;
       place++)
    if (value_at(place, registers, slots) - clause - 1 < size && ++votes[place] > votes[leader])
      leader = place;
}

static bool find_main_loop(const vm_target *target, const uint64_t *stack, size_t words,
                           size_t *top) {
  for (*top = 0; *top + SLOTS < words; ++*top)
    if (vm_is_interpreter(target, stack[*top]))
      return true;
  return false;
}

/* The program counter while the main loop is calling a helper function. The loop's C frame starts
 * at the helper's return address. */
static vm_address pc_under_helper(const vm_target *target, const machine_registers *registers,
                                  vm_address clause, uint64_t size) {
  /* The rest of the stack's current page is surely there, and mostly enough. */
  const vm_address pointer = registers->stack;
  uint64_t copy[HELPER_WORDS];
  const uint64_t *stack = registers->is_own ? os_pointer(pointer) : copy;
  size_t top;
  const size_t in_page = (SMALLEST_PAGE - pointer % SMALLEST_PAGE) / VM_WORD;
  if (!registers->is_own ||
      !find_main_loop(target, stack, in_page < HELPER_WORDS ? in_page : HELPER_WORDS, &top)) {
    stack = copy;
    if ((registers->is_own && in_page >= HELPER_WORDS) ||
        !vm_read(target, pointer, copy, sizeof copy) ||
        !find_main_loop(target, copy, HELPER_WORDS, &top))
      return 0;
  }
  const unsigned place = leader;
  for (size_t below = 1; place < registers->count && below <= registers->pushed && below <= top;
       below++)
    if (stack[top - below] - clause - 1 < size)
      return stack[top - below];
  return value_at(place, registers, &stack[top + 1]);
}

vm_address vm_interrupted_pc(const vm_target *target, const machine_registers *registers,
                             vm_address clause, uint64_t size) {
  if (registers->count == 0)
    return 0;
  if (!vm_is_interpreter(target, registers->instruction))
    return votes[leader] ? pc_under_helper(target, registers, clause, size) : 0;
  uint64_t copy[SLOTS];
  if (!registers->is_own && !vm_read(target, registers->stack, copy, sizeof copy))
    return 0;
  const uint64_t *const slots = registers->is_own ? os_pointer(registers->stack) : copy;
  vote(registers, slots, clause, size);
  return votes[leader] ? value_at(leader, registers, slots) : 0;
}
