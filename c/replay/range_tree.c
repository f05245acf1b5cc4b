/* The invariants: the root is black, a red node has no red child, and every path from a node down
 * to a missing child passes the same number of black nodes. */
#include "replay/range_tree.h"

static range_node *at(const range_tree *tree, uint32_t node) {
  return vector_at(&tree->nodes, node);
}

static bool is_red(const range_tree *tree, uint32_t node) {
  return node != 0 && at(tree, node)->red;
}

static int side_of(const range_tree *tree, uint32_t above, uint32_t below) {
  return at(tree, above)->child[RANGE_RIGHT] == below ? RANGE_RIGHT : RANGE_LEFT;
}

/* Under parent 0, the child becomes the root. */
static void attach(range_tree *tree, uint32_t parent, int side, uint32_t child) {
  if (parent != 0)
    at(tree, parent)->child[side] = child;
  else
    tree->root = child;
  if (child != 0)
    at(tree, child)->parent = parent;
}

static void replace(range_tree *tree, uint32_t old, uint32_t newcomer) {
  const uint32_t parent = at(tree, old)->parent;
  attach(tree, parent, parent ? side_of(tree, parent, old) : RANGE_LEFT, newcomer);
}

/* Moves `node` down to `side`; its child on the other side takes its place. */
static void rotate(range_tree *tree, uint32_t node, int side) {
  const uint32_t riser = at(tree, node)->child[!side];
  attach(tree, node, !side, at(tree, riser)->child[side]);
  replace(tree, node, riser);
  attach(tree, riser, side, node);
}

static void repair_red_pair(range_tree *tree, uint32_t node) {
  while (is_red(tree, at(tree, node)->parent)) {
    uint32_t parent = at(tree, node)->parent;
    const uint32_t grandparent = at(tree, parent)->parent;
    const int side = side_of(tree, grandparent, parent);
    const uint32_t uncle = at(tree, grandparent)->child[!side];
    at(tree, grandparent)->red = true;
    if (is_red(tree, uncle)) {
      at(tree, parent)->red = at(tree, uncle)->red = false;
      node = grandparent;
      continue;
    }
    if (side_of(tree, parent, node) != side) {
      rotate(tree, parent, side);
      parent = node;
    }
    at(tree, parent)->red = false;
    rotate(tree, grandparent, !side);
    break;
  }
  at(tree, tree->root)->red = false;
}

static uint32_t allocate(range_tree *tree, range_node contents) {
  const uint32_t node = tree->first_free;
  if (node == 0)
    return vector_add(&tree->nodes, &contents);
  tree->first_free = at(tree, node)->parent;
  *at(tree, node) = contents;
  return node;
}

uint32_t range_tree_insert(range_tree *tree, uint64_t start, uint64_t size, uint32_t value) {
  const uint32_t node =
      allocate(tree, (range_node){.start = start, .size = size, .value = value, .red = true});
  if (node == 0)
    return 0;
  uint32_t parent = 0;
  int side = RANGE_LEFT;
  for (uint32_t next = tree->root; next != 0; next = at(tree, parent)->child[side]) {
    parent = next;
    side = start > at(tree, parent)->start ? RANGE_RIGHT : RANGE_LEFT;
  }
  attach(tree, parent, side, node);
  repair_red_pair(tree, node);
  return node;
}

uint32_t range_tree_find(const range_tree *tree, uint64_t start, uint64_t size) {
  uint32_t node = tree->root;
  while (node != 0) {
    const range_node *const range = at(tree, node);
    const bool before = start < range->start;
    if (before ? range->start - start < size : start - range->start < range->size)
      break;
    node = range->child[before ? RANGE_LEFT : RANGE_RIGHT];
  }
  return node;
}

/* The paths through `node`, a child of `parent` that may be missing, lack one black node. */
static void repair_missing_black(range_tree *tree, uint32_t parent, uint32_t node) {
  while (parent != 0 && !is_red(tree, node)) {
    const int side = side_of(tree, parent, node);
    const uint32_t sibling = at(tree, parent)->child[!side];
    const uint32_t near = at(tree, sibling)->child[side];
    const uint32_t far = at(tree, sibling)->child[!side];
    if (is_red(tree, sibling)) {
      at(tree, sibling)->red = false;
      at(tree, parent)->red = true;
      rotate(tree, parent, side);
    } else if (is_red(tree, far)) {
      at(tree, sibling)->red = at(tree, parent)->red;
      at(tree, parent)->red = at(tree, far)->red = false;
      rotate(tree, parent, side);
      return;
    } else if (is_red(tree, near)) {
      at(tree, near)->red = false;
      at(tree, sibling)->red = true;
      rotate(tree, sibling, !side);
    } else {
      at(tree, sibling)->red = true;
      node = parent;
      parent = at(tree, node)->parent;
    }
  }
  if (node != 0)
    at(tree, node)->red = false;
}

/* The node whose place empties when `node` goes: itself, or the next if it has two children. */
static uint32_t node_to_unlink(const range_tree *tree, uint32_t node) {
  if (!at(tree, node)->child[RANGE_LEFT] || !at(tree, node)->child[RANGE_RIGHT])
    return node;
  uint32_t next = at(tree, node)->child[RANGE_RIGHT];
  while (at(tree, next)->child[RANGE_LEFT])
    next = at(tree, next)->child[RANGE_LEFT];
  return next;
}

void range_tree_delete(range_tree *tree, uint32_t node) {
  const uint32_t unlinked = node_to_unlink(tree, node);
  const range_node place = *at(tree, unlinked);
  const uint32_t orphan = place.child[place.child[RANGE_LEFT] ? RANGE_LEFT : RANGE_RIGHT];
  replace(tree, unlinked, orphan);
  if (unlinked != node) {
    replace(tree, node, unlinked);
    attach(tree, unlinked, RANGE_LEFT, at(tree, node)->child[RANGE_LEFT]);
    attach(tree, unlinked, RANGE_RIGHT, at(tree, node)->child[RANGE_RIGHT]);
    at(tree, unlinked)->red = at(tree, node)->red;
  }
  if (!place.red)
    repair_missing_black(tree, place.parent == node ? unlinked : place.parent, orphan);
  *at(tree, node) = (range_node){.parent = tree->first_free};
  tree->first_free = node;
}

const range_node *range_tree_node(const range_tree *tree, uint32_t node) {
  if (node == 0 || node > tree->nodes.count || at(tree, node)->size == 0)
    return NULL;
  return at(tree, node);
}

void range_tree_clear(range_tree *tree) {
  vector_clear(&tree->nodes);
  tree->root = tree->first_free = 0;
}
