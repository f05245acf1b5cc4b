/* The frames of the wrappers that count ports, for the foreign predicates that they call.
 *
 * A wrapper (see prolog/tickprof/count/rewrite.pl) keeps its frame and a choice point while its
 * predicate runs. Loops still run in constant space: once a last call has dropped a clause's frame,
 * that clause will pass just the ports that its callee does. So the callee joins the caller's
 * wrapper, which tallies the clause as dropped, and counts each later port for it too.
 *
 * This state is in the wrapper's own variables, so that a continuation carries it along. They are
 * assigned in place, with small integers or as the VM itself would. */
#ifndef TICKPROF_VM_WRAPPER_H
#define TICKPROF_VM_WRAPPER_H

#include "vm/foreign_call.h"

enum { VM_UNIT_BITS = 21 };

typedef struct {
  uint32_t running; /* the unit of the predicate inside the wrapper, or 0 if that has exited */
  uint32_t dropped; /* the unit that has ended dropped frames with a last call, or 0 */
  uint32_t times;   /* the number of those frames */
} vm_tally;

/* `port` is '$tickprof_call'/2. Call this while loading. */
void vm_know_call_port(predicate_t port);

/* A wrapper's place is its distance from the base of the stack, which a shift does not change. */
enum { VM_NO_WRAPPER = -1, VM_JOINED = 0 };

/* For '$tickprof_call'/2, whose first argument is `first`, and may be overwritten. Gives the place
 * of the calling wrapper; or VM_JOINED, if that has joined another and needs no choice point. */
ptrdiff_t vm_wrapper_call(vm_foreign_call call, term_t first, uint32_t predicate);

typedef enum { VM_EXIT_NO_WRAPPER, VM_EXIT_DET, VM_EXIT_NONDET } vm_exit;

/* For '$tickprof_exit'/3. It is VM_EXIT_DET if no choice point but the wrapper's own is left,
 * besides that of the running call. The wrapper's is then removed, and its port is not called. */
vm_exit vm_wrapper_exit(vm_foreign_call call, vm_tally *tally);

/* For any predicate that a wrapper has called. */
ptrdiff_t vm_wrapper_place(vm_foreign_call call);

/* The wrapper at `place` has a choice point still. */
vm_tally vm_wrapper_tally(vm_foreign_call call, ptrdiff_t place);
vm_tally vm_wrapper_redo(vm_foreign_call call, ptrdiff_t place);

/* For the first goal of a wrapped clause. The wrapper's choice point would keep the arguments
 * alive, such as all of a lazy list. So this clears them there, as a collection would. */
void vm_wrapper_release_arguments(vm_foreign_call call);

#endif
