#include "write/writer.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "count/units.h"
#include "label/ends.h"
#include "label/entries.h"
#include "os/clock.h"
#include "os/registers.h"
#include "util/pages.h"
#include "write/count_events.h"
#include "write/lookup_events.h"
#include "write/search_events.h"

/* Often enough that the code of a short-lived clause is usually still there to be read. */
#define STEP (100 * MILLISECOND)

/* While the samples show no new code. Most of a step's cost is the same however many it has. */
#define LONG_STEP (250 * MILLISECOND)

/* With a step, this bounds what a killed process loses. */
#define FLUSH_AFTER (500 * MILLISECOND)

/* What the samples of a step mostly need. */
enum { USUAL_QUEUED_BYTES = 96 << 10 };

static void note_missing_detail(writer *self) {
  const char *const text = vm_missing_detail(self->target, registers_are_known());
  if (text)
    output_event(&self->out, &(log_event){.kind = LOG_NOTE, .note.text = {text, strlen(text)}});
}

/* Creates a piece and starts its ids afresh. */
static int begin_piece(writer *self, const char *path) {
  self->code.site_count = 0;
  label_events_forget(&self->labels);
  load_events_forget(&self->loads);
  self->code.names = (name_ids){.target = &self->copying,
                                .out = &self->out,
                                .library = self->library,
                                .start_time = (double)self->header.start_time * 1e-6};
  const int error =
      output_create(&self->out, path, self->options.max_size, &self->header, &self->messenger);
  if (error)
    return error;
  if (pieces_add(&self->files, &self->out)) {
    note_missing_detail(self);
    return 0;
  }
  output_close(&self->out);
  unlink(self->out.path);
  return ENOMEM;
}

int writer_open(writer *self, const run_options *options, size_t queue_bytes) {
  const log_header *const header = &options->header;
  self->target = options->target;
  self->options = options->log;
  self->header = *header;
  self->header.start_time = (uint64_t)(clock_read(CLOCK_REALTIME) / MICROSECOND);
  self->header.process = (uint32_t)self->target->process;
  self->channel.start = clock_now();
  sem_init(&self->channel.wakeup, 0, 0);
  ring_init(&self->channel.queue, pages_allocate(queue_bytes), queue_bytes);
  if (self->channel.queue.words)
    pages_populate(self->channel.queue.words, USUAL_QUEUED_BYTES);
  memcpy(&self->copying, self->target, sizeof self->copying);
  self->copying.copies = pages_allocate(sizeof(page_copies));
  self->header.script.bytes = self->script;
  if (header->script.length > sizeof self->script)
    self->header.script.length = 0;
  memcpy(self->script, header->script.bytes, self->header.script.length);
  self->preamble = preamble_empty();
  recovery_init(&self->recovery, &self->copying);
  (void)snprintf(self->library, sizeof self->library, "%s", options->log.library);
  self->flushed = clock_now();
  units_start_from_now(SINCE_RUN_OPENED);
  memory_events_open(&self->memory, self->target, &self->code.names);
  return self->channel.queue.words ? begin_piece(self, options->log.path) : ENOMEM;
}

void writer_free(writer *self) {
  pages_free(self->channel.queue.words, self->channel.queue.capacity * sizeof(uint64_t));
  pages_free(self->copying.copies, sizeof(page_copies));
  pieces_clear(&self->files);
  load_events_forget(&self->loads);
  map_clear(&self->locks.known);
  memory_events_free(&self->memory);
}

static void write_hidden(writer *self) {
  vector *const hidden = &self->recovery.replaced.hidden;
  for (uint32_t number = 1; number <= hidden->count; number++) {
    const vm_address definition = *(const vm_address *)vector_at(hidden, number);
    const log_event event = {.kind = LOG_HIDDEN,
                             .hidden = name_ids_definition(&self->code.names, definition)};
    output_event(&self->out, &event);
  }
  hidden->count = 0;
}

/* True for a collection or shift between a call and its first clause. The call has set it off. */
static bool collects_for_caller(const recovery *whole, const sample_header *header) {
  if ((header->sample.state != LOG_STATE_GC && header->sample.state != LOG_STATE_SHIFT) ||
      !header->stray_pc || whole->depth < 2)
    return false;
  const code_place *const caller = &whole->stack[whole->depth - 2];
  return (caller->kind == PLACE_CODE || caller->kind == PLACE_REPLACED) && caller->offset != 0;
}

static void write_evidence(name_ids *names, const sampled_evidence *found) {
  if (!found->is_taken)
    return;
  log_event event = {.kind = LOG_EVIDENCE, .evidence = found->shown};
  event.evidence.loop = name_ids_definition(names, found->loop);
  event.evidence.repeated = name_ids_definition(names, found->repeated);
  output_event(names->out, &event);
}

static void write_sample(writer *self, const sample_header *header) {
  const recovery *const whole = &self->recovery;
  uint32_t sites[LOG_MAX_STACK];
  log_event event = {.kind = LOG_SAMPLE, .sample = header->sample};
  recover_stack(&self->recovery, header);
  write_hidden(self);
  if (header->lookup.definition && whole->depth > 0)
    self->recovery.stack[whole->depth - 1].lookup =
        lookup_events_define(&self->code, &header->lookup);
  uint32_t labels[LOG_MAX_LABELS];
  for (uint32_t i = 0; i < header->sample.label_count; i++)
    labels[i] = label_events_define(&self->labels, &self->out, header->labels[i]);
  event.sample.labels = labels;
  event.sample.sites = sites;
  event.sample.site_count = 0;
  const uint32_t depth = whole->depth - collects_for_caller(whole, header);
  for (uint32_t i = 0; i < depth; i++)
    if (is_logged(&whole->stack[i]))
      sites[event.sample.site_count++] =
          code_ids_site(&self->code, whole->stack[i], i == whole->depth - 1 ? header->stray_pc : 0);
  write_search(&self->code, whole, header);
  load_events_write(&self->loads, &self->code.names, header);
  lock_events_write(&self->locks, &self->code, whole, &header->lock, self->options.is_dump);
  write_evidence(&self->code.names, &header->evidence);
  if (header->entry.number && !(header->sample.flags & LOG_SAMPLE_HOLDER))
    output_event(&self->out, &(log_event){.kind = LOG_IN_ENTRY, .entry = header->entry});
  output_event(&self->out, &event);
  if (!(header->sample.flags & LOG_SAMPLE_WAIT))
    memory_events_sample(&self->memory, header);
}

static void write_event(void *closure, const event_message *message) {
  writer *const self = closure;
  const log_text text = {message->text, message->length};
  log_event event = message->event;
  if (event.kind == LOG_THREAD)
    event.thread.name = text;
  if (event.kind == LOG_HOLDER) {
    event.holder.name = text;
    event.holder.predicate = name_ids_definition(&self->code.names, event.holder.definition);
  }
  if (event.kind == LOG_TABLES)
    event.tables.predicate = name_ids_definition(&self->code.names, event.tables.definition);
  if (event.kind == LOG_DISPLAY_NAME) {
    name_ids_display_name(&self->code.names, event.address, text);
    return;
  }
  if (event.kind == LOG_INDEX) {
    lookup_events_write_index(&self->code.names, event.index);
    return;
  }
  if (event.kind == LOG_NOTE) {
    event.note.text = text;
    output_complain(&self->out, text, "");
  }
  output_event(&self->out, &event);
}

static void schedule_next_piece(writer *self, uint64_t time) {
  self->next_piece = (time / self->options.rotate + 1) * self->options.rotate;
}

/* A failure ends the recording, or under rotation the piece. One that goes on is told once. */
static void report_failure(writer *self) {
  if (!self->out.failure[0] || self->whole_since == NOT_WHOLE)
    return;
  const uint64_t time = channel_time(&self->channel);
  self->whole_since = NOT_WHOLE;
  if (self->options.rotate)
    schedule_next_piece(self, time);
  else
    self->channel.broken = true;
  if (strcmp(self->complaint, self->out.failure) != 0)
    output_complain(&self->out, (log_text){self->out.failure, strlen(self->out.failure)},
                    self->options.rotate ? "; each new piece tries again" : "");
  memcpy(self->complaint, self->out.failure, sizeof self->complaint);
  output_explain(&self->out, time);
}

/* Writes the open piece again if someone has deleted it: the descriptor still leads to its bytes.
 */
static void restore_piece(writer *self) {
  static const char text[] = "the log was deleted or moved during the run, and is written again";
  if (!output_is_open(&self->out) || !output_is_displaced(&self->out))
    return;
  int error = output_restore(&self->out);
  if (!error && !pieces_rename(&self->files, &self->out))
    error = ENOMEM;
  if (error) {
    output_fail(&self->out, error);
    return;
  }
  const log_note note = {.time = channel_time(&self->channel), .text = {text, sizeof text - 1}};
  output_complain(&self->out, note.text, "");
  output_event(&self->out, &(log_event){.kind = LOG_NOTE, .note = note});
}

/* Old pieces give way only to one that has ticks. */
static void flush(writer *self) {
  output_flush(&self->out);
  report_failure(self);
  if (self->out.has_ticks)
    pieces_trim(&self->files, self->options.keep);
}

static void end_piece(writer *self) {
  restore_piece(self);
  memory_events_flush(&self->memory, channel_time(&self->channel));
  code_ids_remove_erased(&self->code);
  output_end_section(&self->out, channel_time(&self->channel));
  output_event(&self->out, &(log_event){.kind = LOG_END, .time = channel_time(&self->channel)});
  flush(self);
  if (output_is_open(&self->out)) {
    pieces_seal(&self->files, &self->out);
    if (self->out.failure[0] && !self->out.has_ticks && self->files.kept > 1)
      pieces_drop_newest(&self->files);
  }
  output_close(&self->out);
  code_ids_forget(&self->code);
  name_ids_forget(&self->code.names);
  recovery_clear(&self->recovery);
}

/* The samples that a failed piece lacks count as lost in the next. */
static void rotate(writer *self) {
  char path[PATH_MAX + 32];
  end_piece(self);
  const log_lost lost = self->out.unwritten;
  const uint64_t began = self->out.section.earliest;
  if (self->out.failure[0])
    self->whole_since = channel_time(&self->channel);
  else
    self->complaint[0] = '\0';
  pieces_next_path(&self->files, path);
  const int error = begin_piece(self, path);
  if (error)
    output_fail(&self->out, error);
  self->out.section.earliest = began;
  preamble_repeat(&self->preamble, began, write_event, self);
  if (lost.ticks || lost.weight)
    output_event(&self->out, &(log_event){.kind = LOG_LOST, .lost = lost});
  report_failure(self);
}

/* From here on, everything is defined again before it is used. So the reader of a window, such as
 * a scrape, needs nothing of the log before. What begin_piece() forgets, this must forget too. */
static void begin_section(writer *self) {
  memory_events_flush(&self->memory, channel_time(&self->channel));
  output_end_section(&self->out, channel_time(&self->channel));
  code_ids_begin_section(&self->code);
  label_events_forget(&self->labels);
  load_events_forget(&self->loads);
  recovery_clear(&self->recovery);
  preamble_repeat(&self->preamble, self->out.section.earliest, write_event, self);
  flush(self);
  if (!self->out.failure[0])
    self->files.newest->section = self->out.section_start;
}

static bool is_section_full(const writer *self) {
  return !self->out.failure[0] &&
         self->out.size - self->out.section_start >= self->options.section_size;
}

/* A new piece starts with a tick, so a run that is paused or idle stays with the one it has. */
static void write_rotating_sample(writer *self, const sample_header *header) {
  const bool ticks = !(header->sample.flags & LOG_SAMPLE_NO_TICK) && !self->out.failure[0];
  if (ticks && self->out.took_tick && header->sample.time >= self->next_piece)
    rotate(self);
  const bool is_first = ticks && !self->out.took_tick;
  write_sample(self, preamble_note_sample(&self->preamble, header));
  if (is_first) {
    schedule_next_piece(self, header->sample.time);
    flush(self);
  }
}

static void write_lost(writer *self) {
  const log_lost lost = {channel_time(&self->channel),
                         atomic_exchange(&self->channel.lost_ticks, 0),
                         atomic_exchange(&self->channel.lost_weight, 0)};
  if (lost.ticks || lost.weight)
    output_event(&self->out, &(log_event){.kind = LOG_LOST, .lost = lost});
}

static bool is_at_loading(const writer *self) {
  return self->preamble.resume.resume.flags & LOG_FLAG_LOADING;
}

/* Readers tell what belongs to the loading by its place in the log. */
static void write_gathered(writer *self) {
  write_lost(self);
  memory_events_end_loading(&self->memory);
}

static void write_event_message(writer *self, const event_message *message) {
  const log_event *const event = &message->event;
  if (event->kind == LOG_RESUME && is_at_loading(self))
    write_gathered(self);
  memory_events_notice(&self->memory, event);
  preamble_note_event(&self->preamble, message);
  write_event(self, message);
}

static void write_message(writer *self, const void *message) {
  switch (*(const message_kind *)message) {
  case MESSAGE_CODE:
    self->had_code = true;
    code_ids_add(&self->code, &((const code_message *)message)->code);
    break;
  case MESSAGE_SAMPLE:
    if (self->options.rotate)
      write_rotating_sample(self, message);
    else
      write_sample(self, preamble_note_sample(&self->preamble, message));
    if (code_ids_is_full(&self->code)) {
      code_ids_remove_erased(&self->code);
      code_ids_forget(&self->code);
    }
    break;
  case MESSAGE_EVENT:
    write_event_message(self, message);
    break;
  }
}

/* Stops at what had come when it began, since producers may be faster than the disk. */
static void drain(writer *self) {
  ring *const queue = &self->channel.queue;
  const uint64_t ends = label_ends_added(); /* taken first, so that they follow their samples */
  const uint64_t end = queue->reserved;
  const void *message;
  self->had_messages =
      end != queue->consumed || self->channel.lost_ticks || self->channel.lost_weight;
  self->had_code = false;
  vm_forget_copies(&self->copying);
  recovery_begin_batch(&self->recovery);
  while (queue->consumed < end && (message = ring_peek(queue))) {
    write_message(self, message);
    ring_pop(queue);
    self->progress++;
  }
  ring_rewind(queue);
  label_events_write_ends(&self->out, ends);
  write_lost(self);
  if (self->had_messages)
    memory_events_step(&self->memory, channel_time(&self->channel));
  if (!is_at_loading(self) || label_entries_are_of_loading())
    label_events_write_entries(&self->labels, &self->out, channel_time(&self->channel));
}

/* While messages come, the writer takes them a step at a time. After a step with none it sleeps
 * until the next, or until what it holds is due. A piece that has failed is retried by the clock.
 */
static void await_work(writer *self) {
  const bool has_failed = self->out.failure[0];
  const bool steps = self->had_messages || (has_failed && self->options.rotate);
  channel_ask_wakeup(&self->channel, !steps);
  if (!steps && (has_failed || log_encoder_pending(self->out.encoder) == 0)) {
    sem_wait(&self->channel.wakeup);
    return;
  }
  const struct timespec deadline =
      clock_timespec(steps ? clock_now() + (self->had_code || has_failed ? STEP : LONG_STEP)
                           : self->flushed + FLUSH_AFTER);
  sem_clockwait(&self->channel.wakeup, CLOCK_MONOTONIC, &deadline);
}

void writer_step(writer *self) {
  await_work(self);
  const uint64_t wanted = self->flush_wanted;
  drain(self);
  report_failure(self);
  if (self->options.rotate && self->out.failure[0] &&
      channel_time(&self->channel) >= self->next_piece)
    rotate(self);
  if (is_section_full(self))
    begin_section(self);
  const bool is_awaited = wanted != self->flush_done;
  if (is_awaited) {
    restore_piece(self);
    memory_events_flush(&self->memory, channel_time(&self->channel));
  }
  if (is_awaited || clock_now() - self->flushed >= FLUSH_AFTER) {
    flush(self);
    self->flush_done = wanted;
    self->flushed = clock_now();
  }
}

void writer_close(writer *self) {
  drain(self);
  write_counts(&self->code.names);
  end_piece(self);
  preamble_clear(&self->preamble);
}
