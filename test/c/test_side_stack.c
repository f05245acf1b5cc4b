#include <string.h>

#include "os/side_stack.h"
#include "support.h"

enum { LARGE_FRAME = 16 << 10, PAINT = 0xa5, DEEPEST = SIDE_STACKS + 2 };

static unsigned char alternate[128 << 10];
static uintptr_t frames[DEEPEST];
static int depth, wanted_depth;

static void install(signal_handler *handler, int flags) {
  const struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
  ck_assert_int_eq(sigaction(SIGUSR1, &action, NULL), 0);
}

static void fill_a_large_frame(int signal, siginfo_t *info, void *context) {
  volatile char bytes[LARGE_FRAME];
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = 0;
  frames[0] = signal == SIGUSR1 && info->si_signo == SIGUSR1 ? (uintptr_t)context : 0;
}

/* The bytes that the handler writes below the kernel's frame. */
static size_t stack_used_by(signal_handler *handler) {
  memset(alternate, PAINT, sizeof alternate);
  ck_assert_int_eq(sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL),
                   0);
  install(handler, SA_ONSTACK);
  ck_assert_int_eq(raise(SIGUSR1), 0);
  size_t untouched = 0;
  while (alternate[untouched] == PAINT)
    untouched++;
  ck_assert(frames[0] >= (uintptr_t)&alternate[untouched]);
  return frames[0] - (uintptr_t)&alternate[untouched];
}

START_TEST(the_interrupted_stack_holds_only_the_kernels_frame) {
  ck_assert_uint_le(stack_used_by(side_stack_entry(fill_a_large_frame)), sizeof(siginfo_t));
}
END_TEST

static void nest(int signal, siginfo_t *info, void *context) {
  (void)info;
  (void)context;
  frames[depth++] = (uintptr_t)__builtin_frame_address(0);
  if (depth < wanted_depth)
    REQUIRE(raise(signal) == 0);
}

static void raise_nested(int levels) {
  depth = 0;
  wanted_depth = levels;
  install(side_stack_entry(nest), SA_NODEFER);
  ck_assert_int_eq(raise(SIGUSR1), 0);
  ck_assert_int_eq(depth, levels);
}

START_TEST(handlers_never_share_a_stack_and_run_even_without_one) {
  raise_nested(DEEPEST);
  const uintptr_t first = frames[0];
  for (size_t i = 1; i < SIDE_STACKS; i++)
    ck_assert(frames[i] >= frames[i - 1] + LARGE_FRAME);
  ck_assert(frames[SIDE_STACKS] < frames[SIDE_STACKS - 1]);
  raise_nested(1);
  ck_assert(frames[0] == first);
}
END_TEST

int main(void) {
  TCase *const cases = tcase_create("side_stack");
#if defined(__x86_64__) || defined(__aarch64__)
  tcase_add_test(cases, the_interrupted_stack_holds_only_the_kernels_frame);
  tcase_add_test(cases, handlers_never_share_a_stack_and_run_even_without_one);
#endif
  return run_tests("side_stack", cases);
}
