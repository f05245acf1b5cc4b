#include "write/preamble.h"

#include <stdlib.h>
#include <string.h>

carryover carryover_empty(void) {
  return (carryover){.threads = VECTOR_OF(thread_memory)};
}

void carryover_clear(carryover *self) {
  for (uint32_t number = 1; number <= self->threads.count; number++)
    free(((thread_memory *)vector_at(&self->threads, number))->sample);
  vector_clear(&self->threads);
}

static thread_memory *memory_of(carryover *self, uint32_t thread) {
  while (self->threads.count <= thread)
    if (!vector_add(&self->threads, &(thread_memory){0}))
      return NULL;
  return vector_at(&self->threads, thread + 1);
}

void carryover_note_event(carryover *self, const event_message *message) {
  const log_event *const event = &message->event;
  if (event->kind == LOG_RESUME)
    self->resume = *event;
  if (event->kind == LOG_PAUSE)
    self->resume.kind = 0;
  thread_memory *const thread =
      event->kind == LOG_THREAD ? memory_of(self, event->thread.thread) : NULL;
  if (thread) {
    free(thread->sample);
    *thread = (thread_memory){0};
    memcpy(&thread->name, message, offsetof(event_message, text) + message->length);
  }
}

/* Does for a borrowed sample what replay would have done. */
static const sample_header *lend(sample_header *lender, const log_sample *borrower) {
  log_sample *const sample = &lender->sample;
  if (borrower->state != LOG_STATE_RUNNING || !(borrower->flags & LOG_SAMPLE_NO_TICK))
    sample->state = borrower->state;
  sample->time = borrower->time;
  sample->weight = borrower->weight;
  sample->flags = borrower->flags & ~(uint32_t)LOG_SAMPLE_BORROWED;
  return lender;
}

const sample_header *carryover_note_sample(carryover *self, const sample_header *header) {
  thread_memory *const thread = memory_of(self, header->sample.thread);
  if (!thread)
    return header;
  if (header->sample.flags & LOG_SAMPLE_BORROWED) {
    if (thread->in_piece || !thread->sample)
      return header;
    thread->in_piece = true;
    return lend(thread->sample, &header->sample);
  }
  const size_t size = sizeof *header + header->sample.site_count * sizeof(code_place);
  free(thread->sample);
  thread->sample = malloc(size);
  if (thread->sample)
    memcpy(thread->sample, header, size);
  thread->in_piece = true;
  return header;
}

void carryover_repeat(carryover *self, carryover_writer *write, void *closure) {
  if (self->resume.kind == LOG_RESUME)
    write(closure, &(event_message){.event = self->resume});
  for (uint32_t number = 1; number <= self->threads.count; number++) {
    thread_memory *const thread = vector_at(&self->threads, number);
    thread->in_piece = false;
    if (thread->name.event.kind == LOG_THREAD)
      write(closure, &thread->name);
  }
}
