/* What those who take samples tell the writer. All of it is safe in a signal handler. */
#ifndef TICKPROF_CHANNEL_CHANNEL_H
#define TICKPROF_CHANNEL_CHANNEL_H

#include <semaphore.h>

#include "channel/description.h"
#include "channel/ring.h"
#include "log/event.h"

/* A place in the code of a described clause or predicate. */
typedef struct {
  vm_address start; /* 0 for a frame that could not be read */
  uint32_t offset;
  uint32_t tag; /* of the description */
} code_place;

enum {
  OFFSET_GAP = 1,    /* with `start` 0: frames left out */
  OFFSET_CALLED = 2, /* in a predicate: no frame of its own, but a meta-call has called it */
};

enum { MAX_PLACES = 1024 };

typedef enum { MESSAGE_CODE, MESSAGE_SAMPLE, MESSAGE_EVENT } message_kind;

typedef struct {
  message_kind kind;
  code_description code;
} code_message;

typedef struct {
  message_kind kind;
  log_sample sample;   /* `site_count` counts the places */
  vm_address stray_pc; /* the program counter, if it is outside the innermost place's code */
} sample_header;

typedef struct {
  sample_header header;
  code_place places[MAX_PLACES]; /* innermost first */
} sample_message;

enum { MAX_EVENT_TEXT = 512 };

/* An event with the text of a thread, a note or a label. */
typedef struct {
  message_kind kind;
  log_event event; /* a label has the key of its predicate as `address` */
  size_t length;
  char text[MAX_EVENT_TEXT];
} event_message;

typedef struct {
  ring queue;
  sem_t wakeup;
  int64_t start;               /* of the run, on the monotonic clock */
  _Atomic uint64_t lost_ticks; /* not yet written */
  _Atomic uint64_t lost_weight;
  _Atomic bool broken; /* the writer has given up, so sampling is pointless */
} channel;

/* Microseconds since the run began. */
uint64_t channel_time(const channel *to);

bool channel_send_code(channel *to, const code_message *message);

/* Stamps the time. A sample that finds no room is counted as lost. `header` is the start of a
 * sample_message unless it counts no places. */
bool channel_send_sample(channel *to, sample_header *header);

/* A sample that takes the stack of its thread's nearest one. */
void channel_send_borrowed(channel *to, uint32_t thread, log_state state, uint64_t weight,
                           uint32_t flags);

bool channel_send_event(channel *to, const log_event *event, log_text text);

void channel_count_lost(channel *to, uint64_t ticks, uint64_t weight);

#endif
