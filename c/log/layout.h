/* The fields of each kind of event in the order of their bytes, for the encoder and the decoder. */
#ifndef TICKPROF_LOG_LAYOUT_H
#define TICKPROF_LOG_LAYOUT_H

#include "log/event.h"

/* A FIELD_OPTIONAL is a FIELD_32 at the end of its event, which is left out if it is 0. */
typedef enum {
  FIELD_END,
  FIELD_32,
  FIELD_OPTIONAL,
  FIELD_64,
  FIELD_THREAD,
  FIELD_TEXT,
  FIELD_IDS
} log_field_type;

typedef struct {
  log_field_type type;
  uint32_t highest; /* the last value of a FIELD_32 */
  size_t offset;    /* in log_event */
} log_field;

/* A sample's state and flags share one number, with the state in its low bits. */
enum { LOG_STATE_BITS = 4 };

/* Among a sample's sites, this id is followed by a count: 0 for the gap itself, or else that many
 * sites repeat those at a distance, which follows. */
enum { LOG_SITE_ESCAPE = LOG_SITE_GAP };

/* The fields up to one of type FIELD_END. NULL for an unknown kind, and for LOG_SAMPLE, whose bytes
 * depend on earlier samples. */
const log_field *log_fields_of(unsigned kind);

#endif
