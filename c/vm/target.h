/* The Prolog process that is read. All of c/vm reads through one of these, which the probe fills
 * in. */
#ifndef TICKPROF_VM_TARGET_H
#define TICKPROF_VM_TARGET_H

#include "os/page_copies.h"
#include "os/prefetch.h"
#include "os/source_file.h"
#include "vm/instruction_set.h"
#include "vm/layout_fields.h"

typedef os_address vm_address;

#define VM_WORD OS_WORD
#define VM_PROGRAM_NAME "swipl"

/* The goals that call/1 compiles. */
typedef enum {
  VM_PLAIN_GOAL,
  VM_QUALIFIED,
  VM_AND,
  VM_IF,
  VM_SOFT_IF,
  VM_OR,
  VM_BAR,
  VM_NOT,
  VM_DETERMINISTIC,
  VM_IN_CONTEXT,
  VM_CONTROLS
} vm_control;

/* Addresses and handles that hold in one process only. offsets.c finds each in another, and does
 * not check them: there they are only compared, or followed by checked reads. An offset or a count
 * belongs in layout_fields.h. */
typedef struct {
  /* These tables keep entry N in block floor(log2(N)), whose pointer is biased to take N. */
  vm_address atom_blocks;
  vm_address source_blocks;
  vm_address functor_blocks;

  vm_address modules;        /* a hash table, by name */
  vm_address modules_holder; /* the variable that points to it */

  vm_address statistics, table_pool_name;
  vm_address threads_holder, queues_holder, streams_holder; /* 0 if they were not found */
  uint64_t heap_block;    /* libswipl's index in that vector, if its blocks are on the heap */
  uint64_t slot_distance; /* otherwise, from a pthread_t to the pointer to its engine */

  uint64_t atom_nil, atom_system, atom_library, atom_temporary;
  vm_address meta_call, collect_atoms, collect_clauses; /* definitions */
  uint64_t wakeup_functor;
  uint64_t list_functor, rule_functor;
  vm_address clause, retract, retractall; /* definitions */
  uint64_t atom_collected;        /* what the collector leaves in a slot that is no longer needed */
  uint64_t controls[VM_CONTROLS]; /* functors */
  vm_address interpreted_call;    /* the definition that runs a control structure inside reset/3 */
} vm_addresses;

typedef struct {
  pid_t process;
  const source_access *sources; /* how to open the files that it names; NULL if as ours */
  bool is_hosted;               /* its program is not swipl, and so has code of its own to run */
  page_copies *copies;          /* NULL unless one thread has this target to itself */
  prefetcher *prefetched;       /* likewise, and only while it holds a thread of it stopped */
  vm_layout layout;
  vm_addresses addresses;
  vm_instruction_set instructions;
} vm_target;

/* Checked reads of the target's memory; see os/memory.h, os/page_copies.h and os/prefetch.h. */
static inline bool vm_read(const vm_target *target, vm_address from, void *to, size_t size) {
  if (target->prefetched)
    return prefetch_read(target->prefetched, from, to, size);
  return target->copies ? page_copies_read(target->copies, target->process, from, to, size)
                        : memory_read(target->process, from, to, size);
}

static inline uint64_t vm_read_word(const vm_target *target, vm_address from) {
  uint64_t word = 0;
  return vm_read(target, from, &word, sizeof word) ? word : 0;
}

/* The same, never from a copy: for reads whose order matters. */
static inline bool vm_read_now(const vm_target *target, vm_address from, void *to, size_t size) {
  return memory_read(target->process, from, to, size);
}

/* Makes all later reads newer than all earlier ones. */
static inline void vm_forget_copies(const vm_target *target) {
  if (target->copies)
    page_copies_forget(target->copies);
}

#endif
