/* All that the probe has learnt of one libswipl, in a form that fits any process which has loaded
 * it. So a process can be read without running anything in it. Not for signal handlers. */
#ifndef TICKPROF_VM_BLUEPRINT_H
#define TICKPROF_VM_BLUEPRINT_H

#include "vm/target.h"

#define VM_LIBRARY_NAME "libswipl.so"

enum { VM_MAX_DEFINITIONS = VM_MAX_INSTRUCTIONS + VM_MAX_CALL_ARITY + 16 };

/* A predicate of the module `system`; its name is empty if there is none. */
typedef struct {
  char name[32];
  uint32_t arity;
} vm_indicator;

/* It holds no pointer, so its bytes can be sent. */
typedef struct {
  uint32_t version;
  os_address base;  /* of libswipl in the probed process */
  vm_target probed; /* as it was there */
  vm_indicator definitions[VM_MAX_DEFINITIONS];
} vm_blueprint;

void vm_blueprint_make(const vm_target *probed, os_address base, uint32_t version,
                       vm_blueprint *blueprint);

/* Fills in the target for a process that has libswipl at `base`, but for the way to its engines.
 * False if its memory does not fit, as before Prolog has started there, or if the blueprint, which
 * is not trusted, has a count, an offset or a name out of bounds. */
bool vm_blueprint_apply(const vm_blueprint *blueprint, pid_t process, os_address base,
                        vm_target *target);

#endif
