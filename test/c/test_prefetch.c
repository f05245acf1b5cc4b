#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/prefetch.h"
#include "support.h"
#include "util/pages.h"

enum {
  SIZE = 3 * MAX_PREFETCH_BLOCKS * PREFETCH_BLOCK_SIZE,
  APART = 1 << 16, /* the largest page */
};

static prefetcher blocks;
static prefetch_history history;

static void next_stop(void) {
  prefetch_learn(&blocks, &history);
  prefetch_begin(&blocks, getpid(), &history);
}

static bool read_at(const char *from, void *to, size_t size) {
  return prefetch_read(&blocks, os_address_of(from), to, size);
}

/* -1 if it cannot be read. */
static int byte_at(const char *from) {
  char byte;
  return read_at(from, &byte, 1) ? byte : -1;
}

/* Some stops read more than there is room for. */
START_TEST(each_stop_reads_the_bytes_of_its_own_time) {
  char *const memory = pages_allocate(SIZE);
  uint64_t seed = 0;
  for (int stop = 0; stop < 20; stop++) {
    for (size_t i = 0; i < SIZE; i += sizeof(uint64_t))
      memcpy(memory + i, &(uint64_t){random_word(&seed)}, sizeof(uint64_t));
    next_stop();
    for (uint64_t reads = random_below(&seed, MAX_PREFETCH_BLOCKS); reads > 0; reads--) {
      char bytes[4 * PREFETCH_BLOCK_SIZE];
      const size_t size = 1 + random_below(&seed, sizeof bytes);
      const char *const from = memory + random_below(&seed, SIZE - sizeof bytes);
      REQUIRE(read_at(from, bytes, size) && memcmp(bytes, from, size) == 0);
    }
  }
  pages_free(memory, SIZE);
}
END_TEST

/* A change after the stop has begun shows only in a block that was not fetched then. */
START_TEST(only_what_was_needed_lately_is_fetched_ahead) {
  char *const memory = pages_allocate(SIZE);
  next_stop();
  ck_assert(byte_at(memory) == 0 && byte_at(memory + (size_t)2 * APART) == 0);
  next_stop();
  memory[0] = memory[APART] = memory[(size_t)2 * APART] = 1;
  ck_assert(byte_at(memory) == 0 && byte_at(memory + APART) == 1 &&
            byte_at(memory + (size_t)2 * APART) == 0);
  for (int i = 0; i < 9; i++)
    next_stop();
  memory[0] = 2;
  ck_assert_int_eq(byte_at(memory), 2);
  pages_free(memory, SIZE);
}
END_TEST

START_TEST(a_block_that_is_gone_fails_alone) {
  char *const memory = pages_allocate(SIZE);
  char across[2];
  next_stop();
  ck_assert(byte_at(memory) == 0 && byte_at(memory + APART) == 0 &&
            byte_at(memory + (size_t)2 * APART) == 0);
  ck_assert_int_eq(mprotect(memory + APART, APART, PROT_NONE), 0);
  memory[0] = memory[(size_t)2 * APART] = 1;
  next_stop();
  ck_assert(byte_at(memory) == 1 && byte_at(memory + (size_t)2 * APART) == 1);
  ck_assert(byte_at(memory + APART) == -1 && byte_at(NULL) == -1);
  ck_assert(!read_at(memory + APART - 1, across, sizeof across));
  ck_assert(!prefetch_read(&blocks, UINT64_MAX, across, sizeof across));
  next_stop();
  memory[(size_t)2 * APART] = 2;
  ck_assert_int_eq(byte_at(memory + (size_t)2 * APART), 1);
  pages_free(memory, SIZE);
}
END_TEST

int main(void) {
  TCase *const cases = tcase_create("prefetch");
  tcase_add_test(cases, each_stop_reads_the_bytes_of_its_own_time);
  tcase_add_test(cases, only_what_was_needed_lately_is_fetched_ahead);
  tcase_add_test(cases, a_block_that_is_gone_fails_alone);
  return run_tests("prefetch", cases);
}
