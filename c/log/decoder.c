#include "log/decoder.h"

#include <stdlib.h>
#include <string.h>

#include "log/blocks.h"
#include "log/frame.h"
#include "log/history.h"
#include "log/layout.h"

/* Bytes being read. The first fault sticks, so a series of reads needs one check at its end. */
typedef struct {
  const uint8_t *at;
  const uint8_t *end;
  log_status status;
} cursor;

struct log_decoder {
  FILE *file;
  uint32_t version;
  bool header_read;
  bool run_follows;
  uint64_t start, block_start, block_end; /* offsets in the file */
  uint64_t jump;                          /* where the second block is, or 0 */
  uint64_t new_section;                   /* where the latest block is, if it starts one; else 0 */
  bool skips;
  uint64_t from, to;
  uint32_t kept_sites;
  uint32_t labels[LOG_MAX_LABELS]; /* of the latest sample */
  log_history history;
  cursor block;
  uint8_t events[];
};

log_decoder *log_decoder_new(FILE *file) {
  log_decoder *const decoder = malloc(sizeof *decoder + LOG_MAX_BLOCK);
  if (decoder)
    *decoder = (log_decoder){.file = file, .history = log_history_empty()};
  return decoder;
}

void log_decoder_free(log_decoder *decoder) {
  if (decoder)
    log_history_clear(&decoder->history);
  free(decoder);
}

void log_decoder_start_at(log_decoder *decoder, uint64_t offset) {
  decoder->start = offset;
}

void log_decoder_jump_to(log_decoder *decoder, uint64_t offset) {
  decoder->jump = offset;
}

void log_decoder_skip_outside(log_decoder *decoder, uint64_t from, uint64_t to) {
  decoder->skips = true;
  decoder->from = from;
  decoder->to = to;
}

uint64_t log_decoder_end(const log_decoder *decoder, bool *run_follows) {
  *run_follows = decoder->run_follows;
  return decoder->run_follows ? decoder->block_start : decoder->block_end;
}

uint32_t log_decoder_kept_sites(const log_decoder *decoder) {
  return decoder->kept_sites;
}

uint32_t log_decoder_version(const log_decoder *decoder) {
  return decoder->version;
}

static void fail(cursor *bytes, log_status fault) {
  if (bytes->status == LOG_OK)
    bytes->status = fault;
  bytes->at = bytes->end;
}

static uint64_t get_number(cursor *bytes) {
  uint64_t number = 0;
  for (unsigned shift = 0; bytes->at < bytes->end; shift += 7) {
    const uint64_t byte = *bytes->at++;
    if (shift == 63 && byte > 1)
      break;
    number |= (byte & 0x7f) << shift;
    if (byte < 0x80)
      return number;
  }
  fail(bytes, LOG_DAMAGED);
  return 0;
}

static uint32_t get_up_to(cursor *bytes, uint32_t highest, log_status fault) {
  const uint64_t number = get_number(bytes);
  if (number <= highest)
    return (uint32_t)number;
  fail(bytes, fault);
  return 0;
}

static cursor get_bytes(cursor *bytes, uint64_t length) {
  const uint8_t *const start = bytes->at;
  if (length <= (uint64_t)(bytes->end - start))
    bytes->at += length;
  else
    fail(bytes, LOG_DAMAGED);
  return (cursor){start, bytes->at, bytes->status};
}

static uint64_t unzigzag(uint64_t number) {
  return (number >> 1) ^ (0 - (number & 1));
}

static void get_ids(cursor *payload, log_ids *list) {
  *list = (log_ids){.count = get_up_to(payload, LOG_MAX_IDS, LOG_DAMAGED)};
  for (uint32_t i = 0; i < list->count; i++)
    list->ids[i] = get_up_to(payload, UINT32_MAX, LOG_DAMAGED);
}

static void get_field(cursor *payload, const log_field *field, log_event *event) {
  char *const member = (char *)event + field->offset;
  if (field->type == FIELD_TEXT) {
    const uint32_t length = get_up_to(payload, LOG_MAX_TEXT, LOG_TEXT_LIMIT);
    const log_text text = {(const char *)get_bytes(payload, length).at, length};
    memcpy(member, &text, sizeof text);
  } else if (field->type == FIELD_IDS) {
    get_ids(payload, (void *)member);
  } else if (field->type == FIELD_64) {
    const uint64_t wide = get_number(payload);
    memcpy(member, &wide, sizeof wide);
  } else if (field->type == FIELD_OPTIONAL && payload->at == payload->end) {
    memset(member, 0, sizeof(uint32_t));
  } else {
    const uint32_t narrow = field->type == FIELD_THREAD
                                ? get_up_to(payload, LOG_MAX_THREAD, LOG_THREAD_LIMIT)
                                : get_up_to(payload, field->highest, LOG_DAMAGED);
    memcpy(member, &narrow, sizeof narrow);
  }
}

static void get_sites(cursor *payload, uint32_t *sites, uint32_t at, uint32_t end) {
  while (at < end) {
    const uint32_t site = get_up_to(payload, UINT32_MAX, LOG_DAMAGED);
    uint32_t repeated = site == LOG_SITE_ESCAPE ? get_up_to(payload, end - at, LOG_DAMAGED) : 0;
    const uint32_t distance = repeated ? get_up_to(payload, at, LOG_DAMAGED) : 0;
    if (repeated && distance == 0)
      fail(payload, LOG_DAMAGED);
    if (distance == 0)
      sites[at++] = site;
    for (; distance > 0 && repeated > 0; repeated--, at++)
      sites[at] = sites[at - distance];
  }
}

static void get_labels(log_decoder *decoder, cursor *payload, log_sample *sample) {
  if (payload->at == payload->end)
    return;
  sample->label_count = get_up_to(payload, LOG_MAX_LABELS, LOG_DAMAGED);
  sample->labels = decoder->labels;
  for (uint32_t i = 0; i < sample->label_count; i++)
    decoder->labels[i] = get_up_to(payload, UINT32_MAX, LOG_DAMAGED);
}

static void get_stack(log_decoder *decoder, cursor *payload, log_sample *sample) {
  log_stack *const stack = log_history_stack(&decoder->history, sample->thread);
  if (!stack) {
    fail(payload, LOG_NO_MEMORY);
    return;
  }
  sample->depth = get_up_to(payload, UINT32_MAX, LOG_DAMAGED);
  const uint32_t kept = get_up_to(payload, stack->count, LOG_DAMAGED);
  const uint32_t count = kept + get_up_to(payload, LOG_MAX_STACK - kept, LOG_STACK_LIMIT);
  if (!log_stack_reserve(stack, count)) {
    fail(payload, LOG_NO_MEMORY);
    return;
  }
  get_sites(payload, stack->sites, kept, count);
  stack->count = count;
  sample->site_count = count;
  sample->sites = stack->sites;
  decoder->kept_sites = kept;
  get_labels(decoder, payload, sample);
}

static void get_sample(log_decoder *decoder, cursor *payload, log_sample *sample) {
  *sample = (log_sample){.thread = get_up_to(payload, LOG_MAX_THREAD, LOG_THREAD_LIMIT)};
  decoder->history.time += unzigzag(get_number(payload));
  sample->time = decoder->history.time;
  sample->weight = get_number(payload);
  const uint64_t status = get_number(payload);
  sample->state = (log_state)(status & ((1 << LOG_STATE_BITS) - 1));
  sample->flags = (uint32_t)(status >> LOG_STATE_BITS);
  if (sample->state > LOG_LAST_STATE)
    fail(payload, LOG_DAMAGED);
  if (!(sample->flags & LOG_SAMPLE_BORROWED))
    get_stack(decoder, payload, sample);
}

/* The offset of the block that ends the new section, if the window needs none before it; else 0.
 * The size must fit, since damage may have hidden an earlier end. */
static uint64_t end_of_needless_section(log_decoder *decoder) {
  if (!log_find_section_end(decoder->file))
    return 0;
  const uint64_t end = (uint64_t)ftello(decoder->file);
  size_t length = 0;
  if (log_read_block(decoder->file, decoder->events, &length) != LOG_OK || length == 0)
    return 0;
  cursor block = {decoder->events + 1, decoder->events + length, LOG_OK};
  cursor payload = get_bytes(&block, get_number(&block));
  log_event event = {0};
  for (const log_field *field = log_fields_of(LOG_SECTION); field->type != FIELD_END; field++)
    get_field(&payload, field, &event);
  const log_section *const section = &event.section;
  const bool is_outside = section->latest < decoder->from || section->earliest >= decoder->to;
  const bool is_sound = payload.status == LOG_OK && section->size == end - decoder->new_section;
  return is_sound && is_outside && !section->is_needed ? end : 0;
}

static bool seek_next_block(log_decoder *decoder) {
  uint64_t next = decoder->header_read ? decoder->jump : 0;
  if (next) {
    decoder->jump = 0;
  } else if (decoder->skips && decoder->new_section) {
    const uint64_t end = end_of_needless_section(decoder);
    next = end ? end : decoder->block_end;
  }
  decoder->new_section = 0;
  return !next || fseeko(decoder->file, (off_t)next, SEEK_SET) == 0;
}

static log_status next_block(log_decoder *decoder) {
  size_t length = 0;
  if (!seek_next_block(decoder))
    return LOG_SYSTEM_ERROR;
  const log_status status = log_read_block(decoder->file, decoder->events, &length);
  decoder->block = (cursor){decoder->events, decoder->events + length, LOG_OK};
  log_history_clear(&decoder->history);
  if (status == LOG_OK) {
    decoder->block_end = (uint64_t)ftello(decoder->file);
    decoder->block_start = decoder->block_end - length - LOG_FRAME_SIZE;
    if (length > 0 && (decoder->events[0] == LOG_HEADER || decoder->events[0] == LOG_SECTION))
      decoder->new_section = decoder->block_start;
  }
  return status;
}

static log_status next_known_event(log_decoder *decoder, log_event *event) {
  cursor *const block = &decoder->block;
  for (;;) {
    while (block->at == block->end) {
      const log_status status = next_block(decoder);
      if (status != LOG_OK)
        return status;
    }
    const uint8_t kind = *block->at++;
    cursor payload = get_bytes(block, get_number(block));
    const log_field *field = log_fields_of(kind);
    if (kind == LOG_SAMPLE)
      get_sample(decoder, &payload, &event->sample);
    else if (field)
      for (; field->type != FIELD_END; field++)
        get_field(&payload, field, event);
    else if (payload.status == LOG_OK)
      continue;
    if (payload.status == LOG_OK)
      event->kind = (log_event_kind)kind;
    else
      block->at = block->end; /* later samples of the block may build on this one */
    return payload.status;
  }
}

static log_status read_header(log_decoder *decoder, log_event *event) {
  log_status status = log_read_preamble(decoder->file, &decoder->version);
  if (status == LOG_OK && decoder->start &&
      fseeko(decoder->file, (off_t)decoder->start, SEEK_SET) != 0)
    status = LOG_SYSTEM_ERROR;
  if (status == LOG_OK)
    status = next_known_event(decoder, event);
  if (status == LOG_DAMAGED || status == LOG_FINISHED ||
      (status == LOG_OK && event->kind != LOG_HEADER))
    return LOG_NO_HEADER;
  decoder->header_read = true;
  decoder->start = decoder->block_start;
  return status;
}

log_status log_decode(log_decoder *decoder, log_event *event) {
  if (!decoder->header_read)
    return read_header(decoder, event);
  const log_status status = next_known_event(decoder, event);
  /* Another header starts another run, whose ids would clash with this one's. */
  if (status != LOG_OK || event->kind != LOG_HEADER)
    return status;
  decoder->run_follows = decoder->block_start > decoder->start;
  return LOG_FINISHED;
}
