/* Puts the frames that last calls replaced back into a sample's stack. Not for signal handlers.
 *
 * A last call adds one to its frame's level, so the handler can count the frames that are missing
 * between a caller and its callee. The code says which chains of that length exist. */
#ifndef TICKPROF_RECOVER_RECOVER_H
#define TICKPROF_RECOVER_RECOVER_H

#include "recover/replaced.h"

typedef struct {
  code_age age;
  callee_finder callees;
  replaced_finder replaced;
  uint32_t depth;
  code_place stack[LOG_MAX_STACK]; /* outermost first */
} recovery;

/* It must not move afterwards. */
void recovery_init(recovery *self, const vm_target *target);

/* Frees what it has learnt, and leaves it ready. */
void recovery_clear(recovery *self);

/* Call it before the samples that have come since the last call. */
static inline void recovery_begin_batch(recovery *self) {
  self->age = (code_age){.batch = self->age.batch + 1};
}

/* Fills in `depth` and `stack`. `header` is the start of a sample_message. */
void recover_stack(recovery *self, const sample_header *header);

#endif
