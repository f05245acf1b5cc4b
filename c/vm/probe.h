/* Learns the VM's layout from objects whose contents are known. Nothing else in c/vm may be
 * called until vm_probe() has succeeded. */
#ifndef TICKPROF_VM_PROBE_H
#define TICKPROF_VM_PROBE_H

#include <SWI-Prolog.h>
#include <stdint.h>

typedef struct {
  predicate_t running; /* the foreign predicate that calls vm_probe() */
  predicate_t grammar; /* a static grammar rule whose one clause only calls itself ... */
  atom_t file;         /* ... which is in this file ... */
  uint32_t line;       /* ... at this line */
  predicate_t dynamic;
} vm_specimens;

/* NULL if the layout is understood, else the name of the part that is not. */
const char *vm_probe(const vm_specimens *known);

/* Finds what tells atom and clause collection in an ordinary thread from its other work. That
 * takes a Prolog signal, which a critical section holds back, so it may need another try. */
void vm_probe_signals(void);

#endif
