/* Tells what the innermost frame is looking up, if that is in a predicate that has many clauses or
 * churns. Safe in a signal handler.
 *
 * It compares the call with the clause that is being tried, and keeps only which arguments differ.
 * So a loop that wants every clause is no scan, and a killed run still shows its scans. Nor is it a
 * scan to skip erased clauses, or those with another first argument where Prolog makes no index. */
#ifndef TICKPROF_CAPTURE_LOOKUPS_H
#define TICKPROF_CAPTURE_LOOKUPS_H

#include "capture/code_cache.h"
#include "os/registers.h"

enum {
  CACHED_TABLES = 256, /* a miss in this cache or the next only costs checked reads */
  CACHED_GOALS = 16,
  MAX_HEAD_WORDS = 128, /* one checked read; the rest of a longer head is not compared */
  MAX_LOOKED_UP = 1024, /* predicates whose indexes are logged; the handler cannot grow the set */
};

/* A predicate at its latest sample. */
typedef struct {
  vm_address definition;
  uint64_t idle; /* the generation, if it had few clauses and did not churn */
  uint64_t modified;
  uint32_t clauses;
} seen_table;

typedef struct {
  uint64_t functor, module; /* the module's name, or its address */
  vm_address owner;         /* the engine's record: a thread-local predicate has a copy for each */
  vm_address definition;
} known_goal;

/* A zeroed one is ready. */
typedef struct {
  seen_table tables[CACHED_TABLES];
  known_goal goals[CACHED_GOALS];
  uint64_t code[MAX_HEAD_WORDS];
} lookup_reader;

/* The running frame, as the walker has read it. */
typedef struct {
  const vm_frame *frame;
  const known_code *code;
  uint32_t offset;                    /* as in a place */
  const machine_registers *registers; /* as for walk_stack() */
} lookup_leaf;

/* The result has no definition if the frame is doing something else. */
sampled_lookup lookup_read(lookup_reader *self, vm_engine *engine, lookup_leaf leaf);

/* Gives and forgets one of the definitions that were looked up; 0 if this slot has none. */
vm_address lookup_take_definition(size_t slot);

#endif
