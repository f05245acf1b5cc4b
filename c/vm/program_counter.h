/* Finds the VM's program counter in an interrupted thread. Safe in a signal handler.
 *
 * The compiler keeps it in a register or in a slot of the main loop's C frame, and which one
 * differs between builds. It is the place that points into the running clause most often. */
#ifndef TICKPROF_VM_PROGRAM_COUNTER_H
#define TICKPROF_VM_PROGRAM_COUNTER_H

#include "os/registers.h"
#include "vm/target.h"

/* The program counter, or 0. It may be stale or wrong if it lies outside the running clause, which
 * is `size` bytes at `clause`; give size 0 if there is none. */
vm_address vm_interrupted_pc(const vm_target *target, const machine_registers *registers,
                             vm_address clause, uint64_t size);

/* For a tracer, which may be the fork of a process that has sampled itself. A traced thread's
 * registers come in another order, and its Prolog may be another build. */
void vm_forget_pc_place(void);

#endif
