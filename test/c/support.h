/* What the unit tests share. */
#ifndef TICKPROF_TEST_SUPPORT_H
#define TICKPROF_TEST_SUPPORT_H

#include <check.h>
#include <stdlib.h>

#include "util/hash.h"

/* Check reports every passed assertion to its parent process, which is too slow for inner loops. */
#define REQUIRE(condition) ((condition) ? (void)0 : (void)ck_abort_msg("%s", #condition))

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The same seed gives the same numbers everywhere. */
static inline uint64_t random_word(uint64_t *seed) {
  *seed += UINT64_C(0x9e3779b97f4a7c15);
  return hash_word(HASH_SEED, *seed);
}

static inline uint32_t random_below(uint64_t *seed, uint32_t limit) {
  return (uint32_t)(random_word(seed) % limit);
}

/* Runs the tests and returns the exit status. */
static inline int run_tests(const char *name, TCase *tests) {
  Suite *const suite = suite_create(name);
  tcase_set_timeout(tests, 120);
  suite_add_tcase(suite, tests);
  SRunner *const runner = srunner_create(suite);
  srunner_run_all(runner, CK_ENV);
  const int failed = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
