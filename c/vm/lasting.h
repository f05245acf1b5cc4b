/* Finds the memory of this process that can never be unmapped, so that os/memory.h reads it in
 * place. Most of a program's code lies there. Not for signal handlers. */
#ifndef TICKPROF_VM_LASTING_H
#define TICKPROF_VM_LASTING_H

#include "vm/target.h"

/* Once, when the rest of this process's target is known. */
void vm_lasting_find(const vm_target *own);

/* Follows the heap's growth. For one thread at a time. */
void vm_lasting_update(const vm_target *own);

#endif
