/* Writes the exact counts of a run into its log. For the writer. */
#ifndef TICKPROF_RECORD_COUNT_EVENTS_H
#define TICKPROF_RECORD_COUNT_EVENTS_H

#include "record/catalog.h"

void write_counts(catalog *names);

#endif
