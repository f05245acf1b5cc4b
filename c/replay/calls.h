/* The distinct stacks of a run, as a trie of program points. A call is a node of the trie: the
 * stack that leads to it. Its leaves hold the samples that had exactly that stack. */
#ifndef TICKPROF_REPLAY_CALLS_H
#define TICKPROF_REPLAY_CALLS_H

#include "log/event.h"
#include "replay/sample_sum.h"
#include "util/interner.h"

enum { ROOT_CALL = 1 };

/* Children and leaves are linked lists. */
typedef struct {
  uint32_t parent;
  uint32_t point; /* 0 at the root */
  uint32_t first_child;
  uint32_t next_sibling;
  uint32_t first_leaf;
  uint8_t children; /* counted only as far as a search of their list is worth it */
  bool in_profiler; /* the stack is the profiler's own work */
} call_node;

typedef struct {
  uint32_t call;
  uint32_t thread;
  log_state state;
  uint32_t labels;  /* a set */
  uint32_t padding; /* keys are compared as bytes */
  uint32_t depth_class;
  uint64_t moment; /* see replay_scope */
} leaf_key;

typedef struct {
  leaf_key key;
  sample_sum sum;
  uint32_t next;
} call_leaf;

typedef struct {
  vector nodes; /* of call_node */
  map child_of; /* by parent and point, for the parents of many */
  interner leaves;
} call_trie;

/* False when memory is short; the trie must be cleared even then. */
bool calls_init(call_trie *calls);
void calls_clear(call_trie *calls);

/* The call of `point` from `parent`, or 0 if there is none yet. */
uint32_t calls_child(const call_trie *calls, uint32_t parent, uint32_t point);

/* 0 when memory is short. */
uint32_t calls_add_child(call_trie *calls, uint32_t parent, uint32_t point, bool in_profiler);

/* False when memory is short. */
bool calls_add_to_leaf(call_trie *calls, leaf_key key, sample_sum more);

/* `depth` rounded down to its six most significant bits, which bounds the leaves of a call. */
uint32_t depth_class_of(uint32_t depth);

static inline call_node *calls_node(const call_trie *calls, uint32_t call) {
  return vector_at(&calls->nodes, call);
}

static inline call_leaf *calls_leaf(const call_trie *calls, uint32_t leaf) {
  return vector_at(&calls->leaves.records, leaf);
}

#endif
