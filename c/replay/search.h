/* The samples' choice points, summed apart from their stacks, which they would only divide. */
#ifndef TICKPROF_REPLAY_SEARCH_H
#define TICKPROF_REPLAY_SEARCH_H

#include "replay/calls.h"
#include "replay/sites.h"

/* What the events before a sample say, with points for sites. Zeroed, they say nothing. */
typedef struct {
  log_search search;
  log_pile pile;
} choice_state;

/* The samples that agree in all before `sum`. */
typedef struct {
  uint32_t call, thread, labels;
  log_search search;
  sample_sum sum;
} search_group;

/* The samples that agree in all before `count`. */
typedef struct {
  uint32_t thread, labels, owner, caller;
  uint32_t count;  /* the highest */
  bool grew;       /* it has been half as high again as at some earlier time */
  uint64_t lowest; /* of its heights */
  sample_sum sum;
  sample_sum collecting; /* the part of `sum` in collections and shifts */
} pile_group;

typedef struct {
  choice_state next; /* for the next sample */
  interner groups;   /* of search_group */
  interner piles;    /* of pile_group */
} search_tables;

search_tables search_empty(void);
void search_clear(search_tables *self);

void search_note_calls(search_tables *self, const site_table *sites, const log_search *search);
void search_note_pile(search_tables *self, const site_table *sites, const log_pile *pile);

/* What was noted since the last call. */
choice_state search_take(search_tables *self);

/* False when memory is short. */
bool search_count(search_tables *self, const choice_state *state, leaf_key key, sample_sum amount);

#endif
