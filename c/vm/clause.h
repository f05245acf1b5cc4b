/* Reads clauses. Every read is checked, and safe in a signal handler. */
#ifndef TICKPROF_VM_CLAUSE_H
#define TICKPROF_VM_CLAUSE_H

#include "vm/target.h"

enum {
  VM_MIN_CODE_SIZE = 64, /* no clause or definition is smaller */
  VM_CLAUSE_CODE = 64,   /* where a clause's instructions start */
};

typedef struct {
  vm_address start;
  vm_address definition;
  uint64_t created; /* the generation: it tells this clause from others at the same address */
  uint32_t size;    /* in bytes, header included */
  uint32_t source;  /* 0 for an asserted clause */
  uint32_t line;
  uint64_t erasure; /* its generation, if `erased` */
  bool erased;
  bool fact;
} vm_clause;

/* False if what lies at `start` cannot be a clause. */
bool vm_clause_read(const vm_target *target, vm_address start, vm_clause *clause);

/* The same from a copy of its first VM_CLAUSE_CODE bytes. */
bool vm_clause_from(const void *header, vm_address start, vm_clause *clause);

/* A hash that differs from that of any other clause that had or gets this address. */
uint32_t vm_clause_tag(const vm_clause *clause);

/* The clause of `definition` whose code holds `address`. False too if it starts over 64 kB away. */
bool vm_clause_around(const vm_target *target, vm_address definition, vm_address address,
                      vm_clause *clause);

/* The clause behind a frame's reference, or 0. */
vm_address vm_clause_of(const vm_target *target, vm_address reference);

/* The first reference in a predicate's list of clauses, or 0. */
vm_address vm_clauses_begin(const vm_target *target, vm_address definition);

/* Gives the clause at `*reference` and moves on; 0 after the last. */
vm_address vm_clauses_next(const vm_target *target, vm_address *reference);

/* Generations from here on belong to a transaction or a reload, and are used again. */
#define VM_FIRST_PRIVATE_GENERATION (UINT64_C(1) << 62)

#endif
