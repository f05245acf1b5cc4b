/* What a log says of the run as a whole. */
#include "foreign/reading/reading.h"

/* Adds Key-Value to the open list `tail` and returns Value, or 0 on failure. */
static term_t add_key(term_t tail, const char *key) {
  const term_t pair = PL_new_term_ref();
  const term_t value = PL_new_term_ref();
  const bool added = pair && value && PL_unify_list(tail, pair, tail) &&
                     PL_unify_term(pair, PL_FUNCTOR_CHARS, "-", 2, PL_CHARS, key, PL_TERM, value);
  return added ? value : 0;
}

static bool add_number(term_t tail, const char *key, uint64_t number) {
  const term_t value = add_key(tail, key);
  return value && PL_unify_uint64(value, number);
}

static bool add_bool(term_t tail, const char *key, bool truth) {
  const term_t value = add_key(tail, key);
  return value && PL_unify_bool(value, truth);
}

static bool add_header(term_t tail, const replay *run) {
  static const char *const clocks[] = {"cpu", "user", "wall"};
  static const char *const flags[] = {"debug", "optimise", "last_call", NULL};
  static const char *const settings[] = {"debug", "occurs_check", NULL};
  term_t value;
  return add_number(tail, "start_time", run->start_time) &&
         add_number(tail, "process", run->process) && add_number(tail, "user", run->user) &&
         add_number(tail, "group", run->group) &&
         add_number(tail, "prolog_version", run->prolog_version) &&
         (value = add_key(tail, "clock")) && PL_unify_atom_chars(value, clocks[run->clock]) &&
         (value = add_key(tail, "flags")) && unify_flags(value, run->flags, flags) &&
         add_bool(tail, "is_attached", run->flags & LOG_FLAG_ATTACHED) &&
         (value = add_key(tail, "settings")) && unify_flags(value, run->settings, settings) &&
         (value = add_key(tail, "script")) && unify_text(value, PL_ATOM, run, run->script);
}

static bool add_periods(term_t tail, const replay *run) {
  const term_t list = add_key(tail, "periods");
  const term_t head = PL_new_term_ref();
  bool ok = list && head;
  for (uint32_t number = 1; ok && number <= run->periods.records.count; number++) {
    const uint32_t *const period = vector_at(&run->periods.records, number);
    ok = PL_unify_list(list, head, list) && PL_unify_uint64(head, *period);
  }
  return ok && PL_unify_nil(list);
}

static bool add_totals(term_t tail, const replay *run) {
  return add_number(tail, "duration", run->duration) &&
         add_number(tail, "earliest",
                    run->earliest < run->duration ? run->earliest : run->duration) &&
         add_number(tail, "events", run->events) &&
         add_number(tail, "end_offset", run->end_offset) &&
         add_bool(tail, "run_follows", run->run_follows) &&
         add_number(tail, "ticks", run->total.ticks) &&
         add_number(tail, "weight", run->total.weight) &&
         add_number(tail, "lost_ticks", run->lost.ticks) &&
         add_number(tail, "lost_weight", run->lost.weight) &&
         add_number(tail, "unknown_weight", run->unknown_weight) &&
         add_number(tail, "host_ticks", run->state_ticks[LOG_STATE_HOST]) &&
         add_number(tail, "queued", run->queued) && add_number(tail, "allocated", run->allocated) &&
         add_number(tail, "inferences", run->inferences) &&
         add_bool(tail, "has_allocation", run->goals.count > 0) &&
         add_bool(tail, "has_timeline", run->scope.has_timeline) &&
         add_bool(tail, "complete", run->ended && run->damaged == 0) &&
         add_bool(tail, "ended", run->ended) && add_number(tail, "damaged", run->damaged);
}

static bool add_elapsed(term_t tail, const replay *run) {
  return add_number(tail, "elapsed", run->spans.elapsed) &&
         add_number(tail, "loading", run->spans.loading) &&
         add_bool(tail, "has_loaded", run->has_loaded) &&
         add_bool(tail, "has_loading", run->scope.has_loading) &&
         add_number(tail, "goal_thread", run->goal_thread) &&
         add_number(tail, "goal_waited", run->goal_waited) &&
         add_number(tail, "foreign", run->elsewhere.threads) &&
         add_number(tail, "brief", run->elsewhere.brief) &&
         add_number(tail, "children", run->elsewhere.children);
}

/* The part of the totals in which threads waited. Only wall time has any. */
static bool add_waiting(term_t tail, const replay *run) {
  sample_sum all = {0};
  sample_sum unknown = {0};
  sample_sum accounted = {0};
  for (uint32_t number = 1; number <= run->calls.leaves.records.count; number++) {
    const call_leaf *const leaf = calls_leaf(&run->calls, number);
    if (leaf->key.measure != MEASURE_TIME || !leaf->key.is_waiting)
      continue;
    sample_sum_add(&all, leaf->sum);
    sample_sum_add(leaf->key.state == LOG_STATE_UNKNOWN ? &unknown : &accounted, leaf->sum);
  }
  return add_number(tail, "waiting_ticks", all.ticks) &&
         add_number(tail, "waiting_weight", all.weight) &&
         add_number(tail, "waiting_accounted", accounted.ticks) &&
         add_number(tail, "waiting_unknown_weight", unknown.weight);
}

static bool add_notes(term_t tail, const replay *run) {
  const term_t list = add_key(tail, "notes");
  const term_t head = PL_new_term_ref();
  bool ok = list && head;
  for (uint32_t number = 1; ok && number <= run->notes.count; number++) {
    const uint32_t *const note = vector_at(&run->notes, number);
    ok = PL_unify_list(list, head, list) && unify_text(head, PL_STRING, run, *note);
  }
  return ok && PL_unify_nil(list);
}

bool unify_run(term_t pairs, const replay *run) {
  const term_t tail = PL_copy_term_ref(pairs);
  return tail && add_header(tail, run) && add_periods(tail, run) && add_totals(tail, run) &&
         add_elapsed(tail, run) && add_waiting(tail, run) && add_notes(tail, run) &&
         PL_unify_nil(tail);
}
