/* Counts the choice points of a high stack by their origin, to find those that pile up. Safe in a
 * signal handler. A count takes long, so it stands for the next few samples too. */
#ifndef TICKPROF_CAPTURE_CHOICE_CENSUS_H
#define TICKPROF_CAPTURE_CHOICE_CENSUS_H

#include <stdatomic.h>

#include "capture/open_choices.h"

/* One thread's. Zeroed, it is ready. */
typedef struct {
  atomic_flag taken;
  uint32_t pause; /* the samples until the next count */
  choice_pile pile;
} choice_census;

/* The pile of the engine that `choices` has begun on. */
choice_pile choice_census_update(choice_census *self, open_choices *choices);

#endif
