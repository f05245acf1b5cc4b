/* A red-black tree of address ranges that do not overlap. Nodes are named by numbers, which stay
 * the same while a node is in the tree; 0 is no node. */
#ifndef TICKPROF_REPLAY_RANGE_TREE_H
#define TICKPROF_REPLAY_RANGE_TREE_H

#include <stdbool.h>

#include "util/vector.h"

enum { RANGE_LEFT, RANGE_RIGHT };

typedef struct {
  uint64_t start;
  uint64_t size; /* 0 marks a free node */
  uint32_t value;
  uint32_t parent; /* of a free node: the next free one */
  uint32_t child[2];
  bool red;
} range_node;

typedef struct {
  vector nodes;
  uint32_t root;
  uint32_t first_free;
} range_tree;

#define EMPTY_RANGE_TREE ((range_tree){.nodes = VECTOR_OF(range_node)})

/* Adds a range that is not empty and overlaps no other. Returns its node, or 0 when memory is
 * short, which it never is right after a deletion. */
uint32_t range_tree_insert(range_tree *tree, uint64_t start, uint64_t size, uint32_t value);

/* A node that overlaps [start, start + size), or 0. With size 1: the node that holds `start`. */
uint32_t range_tree_find(const range_tree *tree, uint64_t start, uint64_t size);

void range_tree_delete(range_tree *tree, uint32_t node);

/* NULL if `node` is not in the tree. Valid until the tree changes. */
const range_node *range_tree_node(const range_tree *tree, uint32_t node);

void range_tree_clear(range_tree *tree);

#endif
