#include "replay/calls.h"

#include <string.h>

bool calls_init(call_trie *calls) {
  *calls = (call_trie){
      .nodes = VECTOR_OF(call_node),
      .leaves = INTERNER_OF(call_leaf, sizeof(leaf_key)),
  };
  return vector_add(&calls->nodes, &(call_node){0}) == ROOT_CALL;
}

void calls_clear(call_trie *calls) {
  vector_clear(&calls->nodes);
  map_clear(&calls->child_of);
  interner_clear(&calls->leaves);
}

static uint64_t edge(uint32_t parent, uint32_t frame) {
  return (uint64_t)parent << 32 | frame;
}

uint32_t calls_child(const call_trie *calls, uint32_t parent, uint32_t frame) {
  return (uint32_t)map_get(&calls->child_of, edge(parent, frame));
}

uint32_t calls_add_child(call_trie *calls, uint32_t parent, uint32_t frame, bool in_profiler) {
  const call_node node = {.parent = parent,
                          .frame = frame,
                          .next_sibling = calls_node(calls, parent)->first_child,
                          .in_profiler = in_profiler};
  const uint32_t child = vector_add(&calls->nodes, &node);
  if (child == 0 || !map_put(&calls->child_of, edge(parent, frame), child))
    return 0;
  calls_node(calls, parent)->first_child = child;
  return child;
}

static uint32_t leaf_of(call_trie *calls, leaf_key key) {
  call_node *const call = calls_node(calls, key.call);
  /* Most calls have one leaf, and trying it first saves a cache miss in a large trie. */
  if (call->first_leaf && memcmp(&calls_leaf(calls, call->first_leaf)->key, &key, sizeof key) == 0)
    return call->first_leaf;
  const uint32_t known = calls->leaves.records.count;
  const uint32_t leaf = intern(&calls->leaves, &(call_leaf){.key = key, .next = call->first_leaf});
  if (leaf > known)
    call->first_leaf = leaf;
  return leaf;
}

bool calls_add_to_leaf(call_trie *calls, leaf_key key, tally more) {
  const uint32_t leaf = leaf_of(calls, key);
  if (leaf != 0)
    tally_add(&calls_leaf(calls, leaf)->sum, more);
  return leaf != 0;
}

uint32_t depth_class_of(uint32_t depth) {
  unsigned dropped = 0;
  while (depth >> dropped >= 64)
    dropped++;
  return depth >> dropped << dropped;
}
