#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/page_copies.h"
#include "support.h"
#include "util/pages.h"

enum { SIZE = 3 * MAX_COPIED_PAGES * COPIED_PAGE_SIZE };

static page_copies copies;

static bool read_at(const char *from, void *to, size_t size) {
  return page_copies_read(&copies, getpid(), os_address_of(from), to, size);
}

START_TEST(any_read_gives_the_bytes_that_are_there) {
  char *const memory = pages_allocate(SIZE);
  uint64_t seed = 0;
  for (size_t i = 0; i < SIZE; i++)
    memory[i] = (char)random_word(&seed);
  for (int i = 0; i < 5000; i++) {
    char bytes[300];
    const size_t size = 1 + random_below(&seed, sizeof bytes);
    const char *const from = memory + random_below(&seed, SIZE - sizeof bytes);
    REQUIRE(read_at(from, bytes, size) && memcmp(bytes, from, size) == 0);
  }
  pages_free(memory, SIZE);
}
END_TEST

START_TEST(a_copy_lasts_until_it_is_forgotten) {
  char *const memory = pages_allocate(SIZE);
  char byte = 1;
  ck_assert(read_at(memory, &byte, 1));
  memory[9] = 7;
  ck_assert(read_at(memory + 9, &byte, 1) && byte == 0);
  page_copies_forget(&copies);
  ck_assert(read_at(memory + 9, &byte, 1) && byte == 7);
  ck_assert_int_eq(mprotect(memory, SIZE, PROT_NONE), 0);
  page_copies_forget(&copies);
  ck_assert(!read_at(memory + 9, &byte, 1));
  ck_assert(!read_at(NULL, &byte, 1));
  pages_free(memory, SIZE);
}
END_TEST

START_TEST(only_what_lies_wholly_in_a_lasting_part_is_read_in_place) {
  enum { PAGE = 65536 };
  char *const memory = pages_allocate(SIZE);
  const os_address start = os_address_of(memory);
  uint64_t word = 0;
  ck_assert_int_eq(mprotect(memory + PAGE, PAGE, PROT_NONE), 0);
  memory_set_own_process(getpid());
  memory_set_lasting(LASTING_HEAP, start, start + PAGE);
  ck_assert(memory_is_lasting(getpid(), start + PAGE - 8, 8));
  ck_assert(!memory_is_lasting(getpid(), start - 1, 8));
  ck_assert(!memory_is_lasting(getpid(), start + 8, SIZE_MAX));
  ck_assert(!memory_is_lasting(getppid(), start, 8));
  ck_assert(!read_at(memory + PAGE - 7, &word, 8));
  ck_assert(read_at(memory, &word, 8) && word == 0);
  memory[0] = 1;
  ck_assert(read_at(memory, &word, 8) && word != 0);
  memory_set_lasting(LASTING_HEAP, start, start);
  pages_free(memory, SIZE);
}
END_TEST

int main(void) {
  TCase *const cases = tcase_create("page_copies");
  tcase_add_test(cases, only_what_lies_wholly_in_a_lasting_part_is_read_in_place);
  tcase_add_test(cases, any_read_gives_the_bytes_that_are_there);
  tcase_add_test(cases, a_copy_lasts_until_it_is_forgotten);
  return run_tests("page_copies", cases);
}
