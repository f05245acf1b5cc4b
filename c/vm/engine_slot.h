/* The way from a thread to its slot: the thread-local variable of libswipl that holds the address
 * of its current engine, or 0. Only memory is read, so glibc never allocates a block for it.
 *
 * The kernel gives a thread's robust futex list, which lies at a fixed distance from its pthread_t.
 * Prolog's own record of the kernel's id will not do: it is 0 in many builds. */
#ifndef TICKPROF_VM_ENGINE_SLOT_H
#define TICKPROF_VM_ENGINE_SLOT_H

#include "vm/target.h"

enum { VM_THREAD_RECORD_SIZE = 4096 }; /* glibc's, to which a pthread_t points, is smaller */

/* A thread's pthread_t, or 0 until it has started. */
vm_address vm_pthread_of(const vm_target *target, pid_t tid);

/* The slot, or 0. If dlopen() has opened libswipl, a thread has none until it calls that. */
vm_address vm_engine_slot(const vm_target *target, vm_address pthread);

/* The thread's current engine, or 0. */
vm_address vm_engine_of(const vm_target *target, vm_address pthread);

/* The entry for a library in the thread's vector of thread-local blocks, or 0. */
vm_address vm_block_entry(const vm_target *target, vm_address pthread, uint64_t library);

/* Each of these finds where this thread keeps its engine, and so where all do. That depends on the
 * program and on its other libraries. False if the thread has none. The first goes by glibc's
 * vector of blocks; the second is for a block that the vector does not list. */
bool vm_find_listed_slot(vm_target *target, pid_t tid);
bool vm_find_nearby_slot(vm_target *target, pid_t tid);

#endif
