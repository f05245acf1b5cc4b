/* Writes what samples saw of lookups, and the indexes that Prolog reports. */
#ifndef TICKPROF_WRITE_LOOKUP_EVENTS_H
#define TICKPROF_WRITE_LOOKUP_EVENTS_H

#include "write/code_ids.h"

/* Gives the lookup's id, or 0 if it is none, and defines it in the log if it is new. */
uint32_t lookup_events_define(code_ids *code, const sampled_lookup *seen);

void lookup_events_write_index(name_ids *names, log_index index);

#endif
