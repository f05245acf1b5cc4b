/* Writes the exact counts of a run into its log. For the writer. */
#ifndef TICKPROF_WRITE_COUNT_EVENTS_H
#define TICKPROF_WRITE_COUNT_EVENTS_H

#include "write/name_ids.h"

void write_counts(name_ids *names);

#endif
