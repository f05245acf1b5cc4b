/* Looks at the choice points of the engine that is calling a foreign predicate. */
#ifndef TICKPROF_VM_CHOICE_H
#define TICKPROF_VM_CHOICE_H

#include <SWI-Prolog.h>

typedef enum { VM_NO_CHOICE, VM_ONLY_MARKER_CHOICE, VM_OTHER_CHOICE } vm_choices;

/* The choice points that the calling clause has left. `marker` is a nondeterministic foreign
 * predicate with one argument, which that clause calls first. */
vm_choices vm_caller_choices(predicate_t marker);

#endif
