#include "record/writer.h"

#include <stdio.h>
#include <unistd.h>

#include "count/units.h"
#include "record/clock.h"
#include "record/count_events.h"

/* Often enough that the code of a short-lived clause is usually still there to be read. */
#define STEP (100 * MILLISECOND)

/* With STEP, this bounds what a killed process loses. */
#define FLUSH_AFTER (500 * MILLISECOND)

int writer_open(writer *self, channel *from, const char *path, uint64_t max_size,
                const log_header *header) {
  self->from = from;
  self->flushed = clock_now();
  units_start_from_now(SINCE_RUN_OPENED);
  self->code.names = (catalog){.out = &self->out, .start_time = (double)header->start_time * 1e-6};
  return output_create(&self->out, path, max_size, header);
}

static void complain(const writer *self, log_text text) {
  dprintf(STDERR_FILENO, "tickprof: %.*s (%s)\n", (int)text.length, text.bytes, self->out.path);
}

static void write_sample(writer *self, const sample_header *header) {
  const code_place *const places = (const code_place *)(header + 1);
  uint32_t sites[MAX_PLACES];
  log_event event = {.kind = LOG_SAMPLE, .sample = header->sample};
  const uint32_t count = event.sample.site_count;
  for (uint32_t i = 0; i < count; i++)
    sites[i] =
        registry_site(&self->code, places[count - 1 - i], i == count - 1 ? header->stray_pc : 0);
  event.sample.sites = sites;
  output_event(&self->out, &event);
}

static void write_event(writer *self, const event_message *message) {
  const log_text text = {message->text, message->length};
  log_event event = message->event;
  if (event.kind == LOG_THREAD)
    event.thread.name = text;
  if (event.kind == LOG_LABEL) {
    catalog_label(&self->code.names, event.address, text);
    return;
  }
  if (event.kind == LOG_NOTE) {
    event.note.text = text;
    complain(self, text);
  }
  output_event(&self->out, &event);
}

static void write_message(writer *self, const void *message) {
  switch (*(const message_kind *)message) {
  case MESSAGE_CODE:
    registry_add(&self->code, &((const code_message *)message)->code);
    break;
  case MESSAGE_SAMPLE:
    write_sample(self, message);
    if (registry_is_full(&self->code)) {
      registry_remove_erased(&self->code);
      registry_forget(&self->code);
    }
    break;
  case MESSAGE_EVENT:
    write_event(self, message);
    break;
  }
}

static void write_lost(writer *self) {
  const log_lost lost = {channel_time(self->from), atomic_exchange(&self->from->lost_ticks, 0),
                         atomic_exchange(&self->from->lost_weight, 0)};
  if (lost.ticks || lost.weight)
    output_event(&self->out, &(log_event){.kind = LOG_LOST, .lost = lost});
}

/* Stops at what had come when it began, since producers may be faster than the disk. */
static void drain(writer *self) {
  ring *const queue = &self->from->queue;
  const uint64_t end = queue->reserved;
  const void *message;
  while (queue->consumed < end && (message = ring_peek(queue))) {
    write_message(self, message);
    ring_pop(queue);
    self->progress++;
  }
  write_lost(self);
}

static void report_failure(writer *self) {
  if (!self->out.failure[0] || self->from->broken)
    return;
  self->from->broken = true;
  complain(self, (log_text){self->out.failure, sizeof self->out.failure});
  output_explain(&self->out, channel_time(self->from));
}

void writer_step(writer *self) {
  const struct timespec deadline = clock_timespec(clock_now() + STEP);
  sem_clockwait(&self->from->doorbell, CLOCK_MONOTONIC, &deadline);
  drain(self);
  if (clock_now() - self->flushed >= FLUSH_AFTER) {
    output_flush(&self->out);
    self->flushed = clock_now();
  }
  report_failure(self);
}

void writer_close(writer *self) {
  drain(self);
  registry_remove_erased(&self->code);
  write_counts(&self->code.names);
  output_event(&self->out, &(log_event){.kind = LOG_END, .time = channel_time(self->from)});
  output_flush(&self->out);
  report_failure(self);
  output_close(&self->out);
  registry_forget(&self->code);
  catalog_forget(&self->code.names);
}
