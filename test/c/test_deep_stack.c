/* Deep stacks that the test builds itself, in place of c/vm/engine.c. Work is counted, not timed.
 */
#include <stdlib.h>

#include "capture/deep_stack.h"
#include "support.h"

enum { BASE = 1 << 20, SLOT = 32, MAX_SLOTS = 1 << 22, MANY = 700000 };
enum { ROOT = 1, MAIN, LEFT, RIGHT, DOWN, OTHER };

/* What starts in each 32 bytes of the stack. */
typedef struct {
  uint32_t parent;                    /* a slot */
  uint32_t level : 24, predicate : 8; /* a choice point has no predicate */
} slot;

static slot *slots;
static uint32_t top, running;
static vm_engine engine;
static deep_stack outer;
static uint64_t reads, windows;

static vm_address address_of(uint32_t index) {
  return index ? BASE + (vm_address)index * SLOT : 0;
}

static const slot *read_slot(vm_address address) {
  reads++;
  if (!engine.direct &&
      (address < engine.window_start || address >= engine.window_start + VM_WINDOW_SIZE)) {
    engine.window_start = address + SLOT - VM_WINDOW_SIZE;
    windows++;
  }
  return &slots[(address - BASE) / SLOT];
}

bool vm_engine_frame(vm_engine *unused, vm_address address, vm_frame *frame) {
  (void)unused;
  const slot *const found = read_slot(address);
  *frame = (vm_frame){.parent = address_of(found->parent),
                      .return_address = (vm_address)found->predicate << 20,
                      .definition = found->predicate,
                      .level = found->level};
  return found->predicate != 0;
}

vm_address vm_engine_older_choice(vm_engine *engine, vm_address choice) {
  (void)engine;
  return address_of(read_slot(choice)->parent);
}

static void push_choice(void) {
  slots[top] = (slot){.parent = engine.choice ? (uint32_t)((engine.choice - BASE) / SLOT) : 0};
  engine.choice = address_of(top++);
}

static void call(uint8_t predicate, uint32_t size) {
  slots[top] = (slot){running, (slots[running].level + 1U) & 0xffffffU, predicate};
  running = top;
  for (top++; size > 1; size--)
    slots[top++] = (slot){0};
}

typedef enum { REGULAR, IRREGULAR, WITH_CHOICES } shape;

static void recurse(shape kind, uint32_t depth) {
  static uint64_t seed;
  for (uint32_t i = 0; i < depth; i++) {
    call(DOWN, kind == REGULAR ? 2 : 1 + random_below(&seed, 2));
    if (kind == WITH_CHOICES)
      push_choice();
  }
}

/* Returns the slot of main. */
static uint32_t start(bool direct) {
  free(slots);
  slots = calloc(MAX_SLOTS, sizeof *slots);
  ck_assert_ptr_nonnull(slots);
  engine = (vm_engine){.base = BASE, .direct = direct};
  outer = (deep_stack){0};
  top = 1;
  running = 0;
  push_choice();
  call(ROOT, 2);
  call(MAIN, 2);
  return running;
}

/* Returns a bit for each predicate that is shown, after checking the work and every frame. */
static unsigned sample(void) {
  reads = windows = 0;
  deep_stack_update(&outer, &engine, address_of(running));
  const uint64_t allowed = DEEP_WALK_WORK + 2 * DEEP_CHECK_WORK;
  ck_assert_uint_le(reads, allowed);
  ck_assert_uint_le(windows, allowed / DEEP_WINDOW_WORK + 8);
  const uint64_t walked = reads;
  unsigned shown = 0;
  uint32_t ancestor = running;
  vm_frame callee;
  vm_frame caller;
  for (uint32_t passed = 0; deep_stack_next(&outer, &engine, &passed, &callee, &caller);) {
    while (address_of(ancestor) > callee.parent)
      ancestor = slots[ancestor].parent;
    REQUIRE(address_of(ancestor) == callee.parent);
    shown |= 1U << caller.definition;
  }
  reads = walked;
  return shown;
}

static unsigned sample_until_root(void) {
  unsigned shown = 0;
  for (int i = 0; i < 400 && !(shown & 1U << ROOT); i++)
    shown = sample();
  return shown;
}

#define UNDER(predicate) (1U << ROOT | 1U << MAIN | 1U << (predicate) | 1U << DOWN)

START_TEST(regular_recursions_are_leapt_over) {
  start(_i);
  call(LEFT, 2);
  recurse(REGULAR, MANY);
  call(OTHER, 3);
  recurse(REGULAR, MANY);
  ck_assert_uint_eq(sample(), UNDER(LEFT) | 1U << OTHER);
  ck_assert_uint_lt(reads, 1000);
  ck_assert_uint_eq(deep_stack_depth(&outer), 2 * MANY + 3);
}
END_TEST

START_TEST(a_long_walk_goes_on_in_later_samples) {
  start(_i % 2);
  call(LEFT, 2);
  recurse(_i / 2 ? WITH_CHOICES : IRREGULAR, MANY);
  ck_assert_uint_eq(sample_until_root(), UNDER(LEFT));
  ck_assert_uint_eq(deep_stack_depth(&outer), MANY + 2);
  sample();
  ck_assert_uint_lt(reads, 100);
}
END_TEST

START_TEST(callers_stay_while_the_stack_grows_and_shrinks) {
  start(true);
  call(LEFT, 2);
  recurse(IRREGULAR, 1000);
  /* With no choice points, it may grow faster than the walks. */
  const uint32_t growth = _i ? 10000 : 100000;
  for (uint32_t depth = 0; depth <= MANY; depth += growth) {
    ck_assert_uint_eq(sample(), UNDER(LEFT));
    recurse(_i ? WITH_CHOICES : IRREGULAR, growth);
  }
  for (uint32_t depth = 0; depth <= MANY; depth++) {
    running = slots[running].parent;
    if (depth % 20000 == 0)
      ck_assert_uint_eq(sample(), UNDER(LEFT));
  }
}
END_TEST

START_TEST(the_root_is_found_while_the_stack_outgrows_the_walks) {
  start(true);
  call(LEFT, 2);
  for (int i = 0; i < 6; i++) {
    recurse(IRREGULAR, 2 * DEEP_WALK_WORK);
    const unsigned shown = sample();
    ck_assert(i < 3 || shown == UNDER(LEFT));
  }
}
END_TEST

START_TEST(frames_that_only_a_choice_point_keeps_are_not_shown) {
  const uint32_t main_frame = start(true);
  call(LEFT, 2);
  recurse((shape)_i, 5000);
  ck_assert_uint_eq(sample(), UNDER(LEFT));
  push_choice();
  running = main_frame;
  call(RIGHT, 2);
  recurse((shape)_i, MANY);
  ck_assert_uint_eq(sample_until_root(), UNDER(RIGHT));
}
END_TEST

START_TEST(another_caller_of_the_same_recursion_is_seen) {
  const uint32_t main_frame = start(true);
  call(LEFT, 2);
  recurse(REGULAR, MANY);
  ck_assert_uint_eq(sample(), UNDER(LEFT));
  running = main_frame;
  top = main_frame + 2;
  call(RIGHT, 2);
  recurse(REGULAR, MANY);
  ck_assert_uint_eq(sample(), UNDER(RIGHT));
}
END_TEST

START_TEST(many_distinct_calls_keep_the_outermost) {
  start(true);
  call(LEFT, 2);
  for (uint32_t i = 0; i < 40000; i++) {
    recurse(IRREGULAR, 10);
    call((uint8_t)(OTHER + i * i / 7 % 26), 2);
    if (i % 100 == 99)
      ck_assert_uint_eq(sample() & UNDER(LEFT), UNDER(LEFT));
  }
}
END_TEST

int main(void) {
  TCase *const cases = tcase_create("deep_stack");
  tcase_add_loop_test(cases, regular_recursions_are_leapt_over, 0, 2);
  tcase_add_loop_test(cases, a_long_walk_goes_on_in_later_samples, 0, 4);
  tcase_add_loop_test(cases, callers_stay_while_the_stack_grows_and_shrinks, 0, 2);
  tcase_add_loop_test(cases, frames_that_only_a_choice_point_keeps_are_not_shown, 0, 3);
  tcase_add_test(cases, the_root_is_found_while_the_stack_outgrows_the_walks);
  tcase_add_test(cases, another_caller_of_the_same_recursion_is_seen);
  tcase_add_test(cases, many_distinct_calls_keep_the_outermost);
  return run_tests("deep_stack", cases);
}
