/* Counts the process's threads, streams and queued messages, and finds its tables, by checked
 * reads. So it stops no thread. Not for signal handlers. */
#ifndef TICKPROF_VM_RESOURCES_H
#define TICKPROF_VM_RESOURCES_H

#include "util/vector.h"
#include "vm/usage.h"

/* The tables of one thread, or the shared ones. */
typedef struct {
  vm_address variants; /* the trie of their calls */
  uint64_t bytes;
} vm_table_space;

typedef struct {
  uint64_t
      threads; /* with engines; 0 if they cannot be read, and then nor can tables or messages */
  uint64_t streams; /* 0 if they cannot be read */
  uint64_t table_bytes;
  uint64_t queues; /* 0 if they cannot be read */
  uint64_t messages;
  uint64_t message_bytes; /* going by the first and the last of each queue */
} vm_resources;

/* Visits the engine of each thread, and those that have none. False if they cannot be listed. */
bool vm_visit_engines(const vm_target *target, void (*visit)(vm_address engine, void *closure),
                      void *closure);

/* Adds each vm_table_space that is not empty to `spaces`. */
vm_resources vm_resources_read(const vm_target *target, const vm_totals *totals, vector *spaces);

#endif
