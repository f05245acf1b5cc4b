/* Writes what a sample says of its choice points, for the user's code. */
#ifndef TICKPROF_WRITE_SEARCH_EVENTS_H
#define TICKPROF_WRITE_SEARCH_EVENTS_H

#include "recover/recover.h"
#include "write/code_ids.h"

/* Calls from C and meta-calls of unknown goals serve only the recovery. */
static inline bool is_logged(const code_place *place) {
  return place->kind != PLACE_QUERY && (place->kind != PLACE_META_CALL || place->start != 0);
}

/* Call it just before the sample is written, with its recovered stack. */
void write_search(code_ids *code, const recovery *whole, const sample_header *header);

#endif
