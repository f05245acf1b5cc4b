/* Applies the events that tell of memory. */
#ifndef TICKPROF_REPLAY_MEMORY_EVENTS_H
#define TICKPROF_REPLAY_MEMORY_EVENTS_H

#include "replay/state.h"

/* False when memory is short. */
bool apply_memory_event(replay *run, const log_event *event);

#endif
