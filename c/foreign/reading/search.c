/* The rows of the tables `searches` and `piles`, which prolog/tickprof/stacks/choice_points.pl
 * describes. */
#include "foreign/reading/reading.h"

static bool prepend_point(term_t list, term_t scratch, uint32_t point) {
  return PL_put_int64(scratch, point) && PL_cons_list(list, scratch, list);
}

/* Divides the stack's points into the first `callers` and the rest. */
static bool put_stack(term_t outer, term_t inner, term_t scratch, const call_trie *calls,
                      const search_group *group) {
  uint32_t depth = 0;
  for (uint32_t call = group->call; call != ROOT_CALL; call = calls_node(calls, call)->parent)
    depth++;
  bool ok = PL_put_nil(outer) && PL_put_nil(inner);
  for (uint32_t call = group->call; ok && call != ROOT_CALL; call = calls_node(calls, call)->parent)
    ok = prepend_point(depth-- > group->search.callers ? inner : outer, scratch,
                       calls_node(calls, call)->point);
  return ok;
}

static bool put_calls(term_t all, term_t retried, term_t scratch, const log_search *search) {
  bool ok = PL_put_nil(all) && PL_put_nil(retried);
  for (uint32_t i = search->calls.count; ok && i-- > 0;)
    ok = prepend_point(all, scratch, search->calls.ids[i]) &&
         (!(search->marks & (uint32_t)LOG_SEARCH_RETRIED << i) ||
          prepend_point(retried, scratch, search->calls.ids[i]));
  return ok;
}

bool unify_search(term_t row, const replay *run, uint32_t number) {
  enum { OUTER, INNER, CALLS, RETRIED, TICKS, WEIGHT, SCRATCH, TERMS };
  const search_group *const group = vector_at(&run->search.groups.records, number);
  const term_t terms = PL_new_term_refs(TERMS);
  return terms && put_stack(terms + OUTER, terms + INNER, terms + SCRATCH, &run->calls, group) &&
         put_calls(terms + CALLS, terms + RETRIED, terms + SCRATCH, &group->search) &&
         PL_unify_uint64(terms + TICKS, group->sum.ticks) &&
         PL_unify_uint64(terms + WEIGHT, group->sum.weight) &&
         PL_unify_term(row, PL_FUNCTOR_CHARS, "search", 9, NUMBER_ARG(group->thread),
                       NUMBER_ARG(group->labels), PL_TERM, terms + TICKS, PL_TERM, terms + WEIGHT,
                       PL_BOOL, (int)(group->search.marks & LOG_SEARCH_PARTIAL), PL_TERM,
                       terms + CALLS, PL_TERM, terms + RETRIED, PL_TERM, terms + OUTER, PL_TERM,
                       terms + INNER);
}

bool unify_pile(term_t row, const replay *run, uint32_t number) {
  const pile_group *const group = vector_at(&run->search.piles.records, number);
  const term_t sums = PL_new_term_refs(4);
  return sums && PL_unify_uint64(sums, group->sum.ticks) &&
         PL_unify_uint64(sums + 1, group->sum.weight) &&
         PL_unify_uint64(sums + 2, group->collecting.ticks) &&
         PL_unify_uint64(sums + 3, group->collecting.weight) &&
         PL_unify_term(row, PL_FUNCTOR_CHARS, "pile", 10, NUMBER_ARG(group->thread),
                       NUMBER_ARG(group->labels), PL_TERM, sums, PL_TERM, sums + 1, PL_TERM,
                       sums + 2, PL_TERM, sums + 3, NUMBER_ARG(group->owner),
                       NUMBER_ARG(group->caller), NUMBER_ARG(group->count), PL_BOOL,
                       (int)group->grew);
}
