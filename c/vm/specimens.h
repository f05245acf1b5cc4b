/* Objects of the VM whose contents the probe knows. */
#ifndef TICKPROF_VM_SPECIMENS_H
#define TICKPROF_VM_SPECIMENS_H

#include <SWI-Prolog.h>
#include <stdint.h>

typedef struct {
  predicate_t running; /* the foreign predicate that calls vm_probe() */
  predicate_t grammar; /* a static grammar rule whose one clause only calls itself ... */
  atom_t file;         /* ... which is in this file ... */
  uint32_t line;       /* ... at this line */
  predicate_t dynamic;
} vm_specimens;

#endif
