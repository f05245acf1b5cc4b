/* Keeps what the tracing of goals has read: clauses, their calls, and the predicates that names
 * stand for. Not for signal handlers. */
#ifndef TICKPROF_RECOVER_CLAUSES_H
#define TICKPROF_RECOVER_CLAUSES_H

#include "channel/channel.h"
#include "recover/age.h"
#include "util/map.h"
#include "util/vector.h"
#include "vm/arguments.h"
#include "vm/modules.h"

/* A call in a clause. */
typedef struct {
  vm_words code; /* of the whole clause */
  vm_scope scope;
  uint64_t body_module; /* the atom in Module:Body, or 0 */
  uint64_t context;     /* the name of the call's `context`, or 0 */
  vm_call call;
  uint64_t *copy; /* the words of `code`, to free */
} clause_call;

typedef struct {
  vm_address definition; /* or 0 */
  uint64_t functor;
  bool bare; /* the name is a wrapper's closure */
} named_predicate;

typedef struct {
  const vm_target *target;
  const code_age *now;
  vector calls, predicates;
  map call_of, predicate_of, functor_names;
  size_t bytes;
} clause_store;

clause_store clauses_empty(const vm_target *target, const code_age *now);
void clauses_clear(clause_store *self);

/* Drops everything if it has grown too large. Only this ends the life of a clause_call. */
void clauses_bound_memory(clause_store *self);

/* NULL if no call is known at that place. */
const clause_call *clauses_call_at(clause_store *self, const code_place *place);

/* What call/N calls in `module` for an atom or a functor with `added` more arguments. */
named_predicate clauses_resolve(clause_store *self, uint64_t module, uint64_t name, uint32_t added);

#endif
