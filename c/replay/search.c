#include "replay/search.h"

search_tables search_empty(void) {
  return (search_tables){
      .groups = INTERNER_OF(search_group, offsetof(search_group, search) + sizeof(log_search)),
      .piles = INTERNER_OF(pile_group, offsetof(pile_group, count))};
}

void search_clear(search_tables *self) {
  interner_clear(&self->groups);
  interner_clear(&self->piles);
}

void search_note_calls(search_tables *self, const site_table *sites, const log_search *search) {
  log_search *const next = &self->next.search;
  *next = (log_search){search->callers, search->marks, {.count = search->calls.count}};
  for (uint32_t i = 0; i < search->calls.count; i++)
    next->calls.ids[i] = sites_get(sites, search->calls.ids[i]).point;
}

void search_note_pile(search_tables *self, const site_table *sites, const log_pile *pile) {
  self->next.pile = (log_pile){.owner = sites_get(sites, pile->owner).point,
                               .caller = sites_get(sites, pile->caller).point,
                               .count = pile->count,
                               .height = pile->height};
}

choice_state search_take(search_tables *self) {
  const choice_state taken = self->next;
  self->next = (choice_state){0};
  return taken;
}

static bool count_calls(interner *groups, const log_search *search, leaf_key key,
                        sample_sum amount) {
  const uint32_t number = intern(
      groups, &(search_group){
                  .call = key.call, .thread = key.thread, .labels = key.labels, .search = *search});
  if (number != 0)
    sample_sum_add(&((search_group *)vector_at(&groups->records, number))->sum, amount);
  return number != 0;
}

static bool count_pile(interner *piles, const log_pile *pile, leaf_key key, sample_sum amount) {
  const uint32_t number = intern(piles, &(pile_group){.thread = key.thread,
                                                      .labels = key.labels,
                                                      .owner = pile->owner,
                                                      .caller = pile->caller,
                                                      .lowest = pile->height});
  if (number == 0)
    return false;
  pile_group *const group = vector_at(&piles->records, number);
  if (pile->count > group->count)
    group->count = pile->count;
  if (pile->height < group->lowest)
    group->lowest = pile->height;
  group->grew |= pile->height - group->lowest > group->lowest / 2;
  sample_sum_add(&group->sum, amount);
  if (key.state == LOG_STATE_GC || key.state == LOG_STATE_SHIFT)
    sample_sum_add(&group->collecting, amount);
  return true;
}

bool search_count(search_tables *self, const choice_state *state, leaf_key key, sample_sum amount) {
  const log_search *const search = &state->search;
  const bool searches = search->callers || search->marks || search->calls.count;
  return (!searches || count_calls(&self->groups, search, key, amount)) &&
         (state->pile.count == 0 || count_pile(&self->piles, &state->pile, key, amount));
}
