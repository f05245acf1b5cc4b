#include "record/writer.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "count/units.h"
#include "record/clock.h"
#include "record/count_events.h"

/* Often enough that the code of a short-lived clause is usually still there to be read. */
#define STEP (100 * MILLISECOND)

/* With STEP, this bounds what a killed process loses. */
#define FLUSH_AFTER (500 * MILLISECOND)

/* Each piece has ids of its own. */
static int begin_piece(writer *self, const char *path) {
  self->code.site_count = 0;
  self->code.names =
      (catalog){.out = &self->out, .start_time = (double)self->header.start_time * 1e-6};
  const int error = output_create(&self->out, path, self->options.max_size, &self->header);
  if (error || pieces_add(&self->files, &self->out))
    return error;
  output_close(&self->out);
  unlink(self->out.path);
  return ENOMEM;
}

int writer_open(writer *self, channel *from, const log_options *options, const log_header *header) {
  self->from = from;
  self->options = *options;
  self->header = *header;
  self->header.script.bytes = self->script;
  if (header->script.length > sizeof self->script)
    self->header.script.length = 0;
  memcpy(self->script, header->script.bytes, self->header.script.length);
  self->carried = carryover_empty();
  self->flushed = self->rotated = clock_now();
  units_start_from_now(SINCE_RUN_OPENED);
  return begin_piece(self, options->path);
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

static void write_event(void *closure, const event_message *message) {
  writer *const self = closure;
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
    write_sample(self,
                 self->options.rotate ? carryover_note_sample(&self->carried, message) : message);
    if (registry_is_full(&self->code)) {
      registry_remove_erased(&self->code);
      registry_forget(&self->code);
    }
    break;
  case MESSAGE_EVENT:
    if (self->options.rotate)
      carryover_note_event(&self->carried, message);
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

static void end_piece(writer *self) {
  registry_remove_erased(&self->code);
  output_event(&self->out, &(log_event){.kind = LOG_END, .time = channel_time(self->from)});
  output_flush(&self->out);
  report_failure(self);
  if (self->out.file >= 0)
    pieces_seal(&self->files, &self->out);
  output_close(&self->out);
  registry_forget(&self->code);
  catalog_forget(&self->code.names);
}

static void rotate(writer *self) {
  char path[PATH_MAX + 32];
  self->rotated += (clock_now() - self->rotated) / self->options.rotate * self->options.rotate;
  end_piece(self);
  if (self->out.failure[0])
    return;
  pieces_next_path(&self->files, path);
  const int error = begin_piece(self, path);
  if (error) {
    output_fail(&self->out, error);
    return;
  }
  pieces_trim(&self->files, self->options.keep);
  carryover_repeat(&self->carried, write_event, self);
}

void writer_step(writer *self) {
  const struct timespec deadline = clock_timespec(clock_now() + STEP);
  sem_clockwait(&self->from->doorbell, CLOCK_MONOTONIC, &deadline);
  const uint64_t wanted = self->flush_wanted;
  drain(self);
  const int64_t now = clock_now();
  if (self->options.rotate && now - self->rotated >= self->options.rotate && !self->out.failure[0])
    rotate(self);
  if (now - self->flushed >= FLUSH_AFTER || wanted != self->flush_done) {
    output_flush(&self->out);
    self->flush_done = wanted;
    self->flushed = clock_now();
  }
  report_failure(self);
}

void writer_close(writer *self) {
  drain(self);
  write_counts(&self->code.names);
  end_piece(self);
  carryover_clear(&self->carried);
}
