#include "vm/program_counter.h"

#include <stdatomic.h>

#include "vm/instructions.h"

enum {
  PLACES = MAX_REGISTERS + MAX_STACK_SLOTS,
  HELPER_WORDS = 256, /* of C stack that are searched for the main loop's frame */
  HELPER_DEPTH = 16,  /* the same limit, in frame records */
  SMALLEST_PAGE = 4096,
  ENOUGH_VOTES = 1000, /* the leader is sure by then, and samples are spared the voting */
};

static atomic_uint votes[PLACES];
static atomic_uint leader;
/* The height of the main loop's frame record above its stack pointer. */
static _Atomic uint64_t record_height;

typedef struct {
  vm_address caller, return_address;
} frame_record;

void vm_forget_pc_place(void) {
  for (unsigned place = 0; place < PLACES; place++)
    votes[place] = 0;
  leader = 0;
}

static vm_address value_at(unsigned place, const machine_registers *registers,
                           const uint64_t *slots) {
  return place < registers->count ? load_u64(registers->general, place * VM_WORD)
                                  : slots[place - registers->count];
}

static void vote(const machine_registers *registers, const uint64_t *slots, vm_address clause,
                 uint64_t size) {
  for (unsigned place = 0;
       place < registers->count + registers->slots && votes[leader] < ENOUGH_VOTES; place++)
    if (value_at(place, registers, slots) - clause - 1 < size && ++votes[place] > votes[leader])
      leader = place;
  if (registers->has_link && value_at(leader, registers, slots) - clause - 1 < size)
    record_height = registers->frame - registers->stack;
}

static bool find_main_loop(const vm_target *target, const uint64_t *stack, size_t words,
                           size_t slots, size_t *top) {
  for (*top = 0; *top + slots < words; ++*top)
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
      !find_main_loop(target, stack, in_page < HELPER_WORDS ? in_page : HELPER_WORDS,
                      registers->slots, &top)) {
    stack = copy;
    if ((registers->is_own && in_page >= HELPER_WORDS) ||
        !vm_read(target, pointer, copy, sizeof copy) ||
        !find_main_loop(target, copy, HELPER_WORDS, registers->slots, &top))
      return 0;
  }
  const unsigned place = leader;
  for (size_t below = 1; place < registers->count && below <= registers->pushed && below <= top;
       below++)
    if (stack[top - below] - clause - 1 < size)
      return stack[top - below];
  return value_at(place, registers, &stack[top + 1]);
}

/* The rest of the stack's current page is surely there, and needs no system call. */
static bool read_stack(const vm_target *target, const machine_registers *registers, vm_address from,
                       void *to, size_t size) {
  const size_t in_page = SMALLEST_PAGE - registers->stack % SMALLEST_PAGE;
  if (!registers->is_own || size > in_page || from - registers->stack > in_page - size)
    return vm_read(target, from, to, size);
  __builtin_memcpy(to, os_pointer(from), size);
  return true;
}

/* The main loop's frame record, or 0. `helper` becomes that of the function which the loop has
 * called, or 0 if it has made none. */
static vm_address find_loop_record(const vm_target *target, const machine_registers *registers,
                                   vm_address *helper) {
  *helper = registers->frame;
  for (int depth = 0; depth < HELPER_DEPTH; depth++) {
    frame_record record;
    if (!read_stack(target, registers, *helper, &record, sizeof record))
      return 0;
    if (vm_is_interpreter(target, unsigned_return_address(record.return_address)))
      return record.caller;
    if (depth == 0 && vm_is_interpreter(target, registers->link)) {
      *helper = 0;
      return registers->frame;
    }
    if (record.caller <= *helper)
      return 0;
    *helper = record.caller;
  }
  return 0;
}

/* As pc_under_helper(), with a link register. A helper saves registers just above its record. */
static vm_address pc_under_linked_helper(const vm_target *target,
                                         const machine_registers *registers, vm_address clause,
                                         uint64_t size) {
  vm_address helper;
  const vm_address loop = find_loop_record(target, registers, &helper);
  if (!loop)
    return 0;
  const vm_address loop_stack = loop - record_height;
  const unsigned place = leader;
  uint64_t saved[MAX_REGISTERS];
  if (place >= registers->count) {
    const vm_address slot = loop_stack + (place - registers->count) * VM_WORD;
    return read_stack(target, registers, slot, saved, VM_WORD) ? saved[0] : 0;
  }
  const vm_address first = helper + sizeof(frame_record);
  if (helper && read_stack(target, registers, first, saved, registers->pushed * VM_WORD))
    for (size_t i = 0; i < registers->pushed && first + i * VM_WORD < loop_stack; i++)
      if (saved[i] - clause - 1 < size)
        return saved[i];
  return load_u64(registers->general, place * VM_WORD);
}

vm_address vm_interrupted_pc(const vm_target *target, const machine_registers *registers,
                             vm_address clause, uint64_t size) {
  if (registers->count == 0)
    return 0;
  if (!vm_is_interpreter(target, registers->instruction)) {
    if (!votes[leader])
      return 0;
    return registers->has_link ? pc_under_linked_helper(target, registers, clause, size)
                               : pc_under_helper(target, registers, clause, size);
  }
  uint64_t copy[MAX_STACK_SLOTS];
  if (!registers->is_own && !vm_read(target, registers->stack, copy, registers->slots * VM_WORD))
    return 0;
  const uint64_t *const slots = registers->is_own ? os_pointer(registers->stack) : copy;
  vote(registers, slots, clause, size);
  return votes[leader] ? value_at(leader, registers, slots) : 0;
}
