/* Finds who holds the calling thread's stacks, from inside a foreign predicate. It only reads them.
 * It allocates: not for signal handlers.
 *
 * A shared term counts once: for a global variable, else for the user's predicates, else for those
 * of libraries. Among those, arguments come before variables, and old frames before young ones. */
#ifndef TICKPROF_VM_HOLDERS_H
#define TICKPROF_VM_HOLDERS_H

#include "util/map.h"
#include "vm/reach.h"

/* What the frames of one predicate hold, in bytes. */
typedef struct {
  vm_address definition;
  uint32_t arity;
  bool is_foreign, is_users;
  bool is_own;             /* the profiler has put it into the program */
  uint32_t first_argument; /* its number in `arguments` */
  uint64_t variables;
  uint64_t frames, frame_count;
  uint64_t choices, choice_count; /* with the frames that only choice points keep */
} vm_holder;

typedef struct {
  vm_engine engine;
  vm_reach terms;
  bits starts, frames, running; /* by cell of the stack of frames; `starts` has choice points too */
  vector holders;               /* of vm_holder */
  vector arguments;             /* of uint64_t: the bytes that each holds */
  map number_of_definition;
} vm_holders;

/* False if the engine cannot be read, or memory is short. Close it in either case. */
bool vm_holders_open(vm_holders *self, const vm_target *target);
void vm_holders_close(vm_holders *self);

/* The bytes of the term behind a term_t that have no holder yet. */
uint64_t vm_holders_claim(vm_holders *self, uintptr_t term);

/* Fills in `holders` and `arguments`; false when memory is short. Ask for terms only right after a
 * collection: before it, slots that are unset or no longer needed look like all others. */
bool vm_holders_find(vm_holders *self, bool with_terms);

#endif
