#include "support.h"
#include "util/id_table.h"
#include "util/interner.h"
#include "util/map.h"

enum { KEYS = 500, STEPS = 50000 };

START_TEST(map_agrees_with_a_model) {
  uint64_t seed = (uint64_t)_i;
  uint64_t model[KEYS] = {0};
  size_t count = 0;
  map table = {0};
  for (int step = 0; step < STEPS; step++) {
    const uint64_t key = random_below(&seed, KEYS);
    REQUIRE(map_get(&table, key) == model[key]);
    count -= model[key] != 0;
    model[key] = random_below(&seed, 3) ? random_word(&seed) | 1 : 0;
    count += model[key] != 0;
    if (model[key])
      REQUIRE(map_put(&table, key, model[key]));
    else
      map_remove(&table, key);
    REQUIRE(table.count == count);
  }
  map_clear(&table);
  ck_assert_uint_eq(map_get(&table, 1), 0);
}
END_TEST

START_TEST(id_table_takes_ids_in_any_order) {
  uint64_t seed = (uint64_t)_i;
  uint32_t model[KEYS + 1] = {0};
  id_table table = EMPTY_ID_TABLE;
  for (uint32_t step = 1; step <= STEPS; step++) {
    const uint32_t id = 1 + random_below(&seed, KEYS);
    REQUIRE(id_table_get(&table, id) == model[id]);
    REQUIRE(id_table_put(&table, id, model[id] = step));
  }
  ck_assert(id_table_put(&table, UINT32_MAX, 7));
  ck_assert_uint_eq(id_table_get(&table, UINT32_MAX), 7);
  ck_assert_uint_eq(id_table_get(&table, 0), 0);
  ck_assert_uint_le(table.dense.count, KEYS);
  id_table_clear(&table);
}
END_TEST

START_TEST(interner_keeps_the_first_record_of_each_key) {
  typedef struct {
    uint32_t key, value;
  } record;
  interner set = INTERNER_OF(record, sizeof(uint32_t));
  for (uint32_t round = 0; round < 2; round++)
    for (uint32_t key = 0; key < KEYS; key++)
      REQUIRE(intern(&set, &(record){key, round}) == key + 1);
  ck_assert_uint_eq(((const record *)vector_at(&set.records, KEYS))->value, 0);
  interner_clear(&set);
}
END_TEST

START_TEST(extending_a_vector_adds_zeroes_and_keeps_the_rest) {
  vector list = VECTOR_OF(uint32_t);
  REQUIRE(vector_add(&list, &(uint32_t){7}) && vector_add(&list, &(uint32_t){8}));
  list.count = 1;
  REQUIRE(vector_extend(&list, KEYS) != NULL);
  ck_assert_uint_eq(*(const uint32_t *)vector_extend(&list, 1), 7);
  ck_assert_uint_eq(list.count, KEYS);
  for (uint32_t number = 2; number <= KEYS; number++)
    REQUIRE(*(const uint32_t *)vector_at(&list, number) == 0);
  vector_clear(&list);
}
END_TEST

int main(void) {
  TCase *const tests = tcase_create("tables");
  tcase_add_loop_test(tests, map_agrees_with_a_model, 0, 4);
  tcase_add_loop_test(tests, id_table_takes_ids_in_any_order, 0, 4);
  tcase_add_test(tests, interner_keeps_the_first_record_of_each_key);
  tcase_add_test(tests, extending_a_vector_adds_zeroes_and_keeps_the_rest);
  return run_tests("tables", tests);
}
