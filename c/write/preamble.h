/* What a new piece of the log must repeat in order to be read alone: the period, the threads'
 * names, and the stacks that their next samples may borrow. For the writer. */
#ifndef TICKPROF_WRITE_PREAMBLE_H
#define TICKPROF_WRITE_PREAMBLE_H

#include "channel/channel.h"
#include "util/vector.h"

typedef struct {
  event_message name;
  sample_header *sample; /* the latest that had a stack, with its places behind it */
  bool in_piece;         /* the current piece has a stack of this thread */
} thread_memory;

typedef struct {
  log_event resume; /* its kind is 0 while paused */
  vector threads;   /* of thread_memory, by number + 1 */
} carryover;

carryover carryover_empty(void);
void carryover_clear(carryover *self);

void carryover_note_event(carryover *self, const event_message *message);

/* Gives the sample to write: `header` itself, or a copy with the stack that it cannot borrow. */
const sample_header *carryover_note_sample(carryover *self, const sample_header *header);

typedef void carryover_writer(void *closure, const event_message *message);

/* Starts a new piece, and hands over the events that it needs. */
void carryover_repeat(carryover *self, carryover_writer *write, void *closure);

#endif
