#include "replay/range_tree.h"
#include "support.h"

enum { SPACE = 2000, LONGEST = 9, STEPS = 20000 };

/* The model: the node that holds each address. */
typedef struct {
  uint32_t owner[SPACE + LONGEST];
  uint32_t count;
} model;

/* Checks order, links and colours within [low, high), counts nodes and returns the black height. */
// NOLINTNEXTLINE(misc-no-recursion): the tree is shallow
static int check_subtree(const range_tree *tree, uint32_t number, uint32_t parent, uint64_t low,
                         uint64_t high, uint32_t *count) {
  if (number == 0)
    return 0;
  const range_node *const node = range_tree_node(tree, number);
  REQUIRE(node && node->parent == parent);
  REQUIRE(low <= node->start && node->start + node->size <= high);
  REQUIRE(!node->red || (parent != 0 && !range_tree_node(tree, parent)->red));
  ++*count;
  const int left = check_subtree(tree, node->child[RANGE_LEFT], number, low, node->start, count);
  const int right =
      check_subtree(tree, node->child[RANGE_RIGHT], number, node->start + node->size, high, count);
  REQUIRE(left == right);
  return left + !node->red;
}

static void check_invariants(const range_tree *tree, uint32_t expected_count) {
  uint32_t count = 0;
  check_subtree(tree, tree->root, 0, 0, UINT64_MAX, &count);
  REQUIRE(count == expected_count);
}

static void set_owner(model *truth, const range_node *range, uint32_t node) {
  for (uint64_t address = range->start; address < range->start + range->size; address++)
    truth->owner[address] = node;
}

static uint32_t checked_find(const range_tree *tree, const model *truth, uint32_t start,
                             uint32_t size) {
  const uint32_t found = range_tree_find(tree, start, size);
  bool any = false;
  bool overlaps = false;
  for (uint32_t address = start; address < start + size; address++) {
    any |= truth->owner[address] != 0;
    overlaps |= truth->owner[address] == found;
  }
  REQUIRE(overlaps && any == (found != 0));
  return found;
}

START_TEST(agrees_with_a_model) {
  uint64_t seed = (uint64_t)_i;
  range_tree tree = EMPTY_RANGE_TREE;
  model truth = {0};
  for (int step = 0; step < STEPS; step++) {
    const uint32_t start = random_below(&seed, SPACE);
    const uint32_t size = 1 + random_below(&seed, LONGEST);
    const bool growing = step / 2500 % 2 == 0;
    const uint32_t found = checked_find(&tree, &truth, start, size);
    if (found == 0 && growing) {
      const uint32_t node = range_tree_insert(&tree, start, size, ~start);
      set_owner(&truth, range_tree_node(&tree, node), node);
      truth.count++;
    } else if (found != 0 && (!growing || random_below(&seed, 4) == 0)) {
      const range_node *const range = range_tree_node(&tree, found);
      REQUIRE(range->value == (uint32_t)~range->start);
      set_owner(&truth, range, 0);
      range_tree_delete(&tree, found);
      truth.count--;
      REQUIRE(range_tree_node(&tree, found) == NULL);
    }
    check_invariants(&tree, truth.count);
  }
  for (uint32_t address = 0; address < SPACE; address++)
    REQUIRE(range_tree_find(&tree, address, 1) == truth.owner[address]);
  range_tree_clear(&tree);
}
END_TEST

START_TEST(stays_balanced_on_sorted_input_and_reuses_nodes) {
  range_tree tree = EMPTY_RANGE_TREE;
  for (int round = 0; round < 2; round++) {
    for (uint32_t key = 0; key < SPACE; key++)
      REQUIRE(range_tree_insert(&tree, key, 1, 0));
    check_invariants(&tree, SPACE);
    for (uint32_t left = SPACE; left > 0; left--) {
      range_tree_delete(&tree, tree.root);
      check_invariants(&tree, left - 1);
    }
  }
  ck_assert_uint_eq(tree.nodes.count, SPACE);
  range_tree_clear(&tree);
}
END_TEST

int main(void) {
  TCase *const tests = tcase_create("range_tree");
  tcase_add_loop_test(tests, agrees_with_a_model, 0, 8);
  tcase_add_test(tests, stays_balanced_on_sorted_input_and_reuses_nodes);
  return run_tests("range_tree", tests);
}
