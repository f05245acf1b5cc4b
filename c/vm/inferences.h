/* Sums the inferences that the program makes during a run, in all of this process's engines, also
 * those that end meanwhile. Call these from foreign predicates, once the layout is known. */
#ifndef TICKPROF_VM_INFERENCES_H
#define TICKPROF_VM_INFERENCES_H

#include <stdbool.h>
#include <stdint.h>

/* Stops counting, and starts again from 0. */
void vm_inferences_reset(void);

void vm_inferences_enable(bool counts);

/* Says whether the calling engine's inferences are left out from now on, and returns whether they
 * were. It needs no run. */
bool vm_inferences_set_aside(bool is_aside);

/* Up to when counting last stopped. False if some may have been missed. */
bool vm_inferences_total(uint64_t *total);

#endif
