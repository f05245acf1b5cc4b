/* How often each label is entered. An entry counts only when and where samples are taken, so that
 * a label's time may be divided by its entries. */
#ifndef TICKPROF_LABEL_ENTRIES_H
#define TICKPROF_LABEL_ENTRIES_H

#include <sys/types.h>

#include "label/names.h"

enum { MAX_COUNTED_THREADS = 4096 };

/* Starts a run, paused and from zero. It counts in these threads, or in all if there are none. */
void label_entries_reset(const pid_t *tids, size_t tid_count);

void label_entries_enable(bool enabled);

void label_entries_add(label_id label);

/* The entries since the previous call. */
uint64_t label_entries_take(label_id label);

#endif
