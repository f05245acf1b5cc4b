/* The graph of the last calls in the running program, read as far as it is needed.
 *
 * It is read some time after a sample was taken. So it says of each predicate whether its code is
 * surely the code that ran then. If that is not sure, the predicate is taken to call anything. A
 * wrapper that is removed in between is missed, since Prolog does not count that as a change. Not
 * for signal handlers. */
#ifndef TICKPROF_RECOVER_GRAPH_H
#define TICKPROF_RECOVER_GRAPH_H

#include "recover/age.h"
#include "util/map.h"
#include "vm/last_calls.h"

typedef struct {
  vm_address address;
  bool bare; /* see vm_definition_read() */
  vm_definition definition;
  uint64_t wrapper_functor; /* that of its frames, while it is wrapped */
  uint32_t version;         /* changes with its code */
  code_age age;
  bool explored;        /* the members below are known */
  bool built_in;        /* it is part of SWI-Prolog or its libraries */
  bool calls_undefined; /* a callee was not yet defined */
  vm_scan scan;
  uint32_t first_call, call_count;
} graph_node;

typedef struct {
  const vm_target *target;
  const code_age *now;
  vector nodes;   /* of graph_node */
  vector calls;   /* of vm_last_call */
  vector callees; /* of uint32_t: the node of each call */
  map node_of;
} call_graph;

call_graph graph_empty(const vm_target *target, const code_age *now);
void graph_clear(call_graph *self);

/* The number of a definition's node, or 0 if it cannot be read. */
uint32_t graph_find(call_graph *self, vm_address definition, bool bare);

/* Nodes move when others are added. */
static inline graph_node *graph_at(const call_graph *self, uint32_t node) {
  return vector_at(&self->nodes, node);
}

static inline uint32_t graph_callee(const call_graph *self, uint32_t call) {
  return *(const uint32_t *)vector_at(&self->callees, call);
}

/* Reads the node again if it may have changed. */
void graph_refresh(call_graph *self, uint32_t node);

/* True if the node's calls are all the last calls that it can have made since that generation.
 * Give 0 at the root of a thread, where nothing says when it began. */
bool graph_knows_calls(call_graph *self, uint32_t node, uint64_t since);

#endif
