#include "replay/calls.h"

#include <string.h>

/* Walking a short list costs less than a large hash map, which misses the cache at every use. */
enum { MOST_SEARCHED = 4 };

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

static uint64_t edge(uint32_t parent, uint32_t point) {
  return (uint64_t)parent << 32 | point;
}

uint32_t calls_child(const call_trie *calls, uint32_t parent, uint32_t point) {
  const call_node *const caller = calls_node(calls, parent);
  if (caller->children > MOST_SEARCHED)
    return (uint32_t)map_get(&calls->child_of, edge(parent, point));
  uint32_t child = caller->first_child;
  while (child != 0 && calls_node(calls, child)->point != point)
    child = calls_node(calls, child)->next_sibling;
  return child;
}

static bool index_child(call_trie *calls, uint32_t child) {
  const call_node *const node = calls_node(calls, child);
  return map_put(&calls->child_of, edge(node->parent, node->point), child);
}

uint32_t calls_add_child(call_trie *calls, uint32_t parent, uint32_t point, bool in_profiler) {
  const call_node node = {.parent = parent,
                          .point = point,
                          .next_sibling = calls_node(calls, parent)->first_child,
                          .in_profiler = in_profiler};
  const uint32_t child = vector_add(&calls->nodes, &node);
  if (child == 0)
    return 0;
  call_node *const caller = calls_node(calls, parent);
  caller->first_child = child;
  if (caller->children > MOST_SEARCHED)
    return index_child(calls, child) ? child : 0;
  if (++caller->children > MOST_SEARCHED)
    for (uint32_t each = child; each != 0; each = calls_node(calls, each)->next_sibling)
      if (!index_child(calls, each))
        return 0;
  return child;
}

/* Most calls have one leaf, so the first stays out of the index, at the head of its list. */
static uint32_t leaf_of(call_trie *calls, leaf_key key) {
  call_node *const call = calls_node(calls, key.call);
  if (call->first_leaf == 0)
    return call->first_leaf = vector_add(&calls->leaves.records, &(call_leaf){.key = key});
  const call_leaf *const first = calls_leaf(calls, call->first_leaf);
  if (memcmp(&first->key, &key, sizeof key) == 0)
    return call->first_leaf;
  const uint32_t known = calls->leaves.records.count;
  const uint32_t leaf = intern(&calls->leaves, &(call_leaf){.key = key, .next = first->next});
  if (leaf > known)
    calls_leaf(calls, call->first_leaf)->next = leaf;
  return leaf;
}

bool calls_add_to_leaf(call_trie *calls, leaf_key key, sample_sum more) {
  const uint32_t leaf = leaf_of(calls, key);
  if (leaf != 0)
    sample_sum_add(&calls_leaf(calls, leaf)->sum, more);
  return leaf != 0;
}

uint32_t depth_class_of(uint32_t depth) {
  unsigned dropped = 0;
  while (depth >> dropped >= 64)
    dropped++;
  return depth >> dropped << dropped;
}
