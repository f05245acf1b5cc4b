/* '$tickprof_calls'/2: the trie of stacks as one term, built from its tips to its root. */
#include "foreign/reading/reading.h"

static functor_t call_functor, leaf_functor, pair_functor;
static atom_t state_atoms[STATE_COUNT];

/* Term references that every call reuses. */
enum { THREAD, STATE, DEPTH, TICKS, WEIGHT, LABELS, LEAF, POINT, LEAVES, CALL, SCRATCH_SIZE };

/* PL_put_uint64() cannot make big integers in every version. */
static bool put_number(term_t term, uint64_t number) {
  return number <= INT64_MAX ? PL_put_int64(term, (int64_t)number)
                             : PL_put_variable(term) && PL_unify_uint64(term, number);
}

/* In a timeline, the thread is Thread-Time. */
static bool put_thread(term_t scratch, const leaf_key *key) {
  return put_number(scratch + THREAD, key->thread) &&
         (key->moment == 0 ||
          (put_number(scratch + TICKS, key->moment - 1) &&
           PL_cons_functor(scratch + THREAD, pair_functor, scratch + THREAD, scratch + TICKS)));
}

static bool prepend_leaf(term_t scratch, const call_leaf *leaf) {
  return put_thread(scratch, &leaf->key) &&
         PL_put_atom(scratch + STATE, state_atoms[leaf->key.state]) &&
         put_number(scratch + DEPTH, leaf->key.depth_class) &&
         put_number(scratch + TICKS, leaf->sum.ticks) &&
         put_number(scratch + WEIGHT, leaf->sum.weight) &&
         put_number(scratch + LABELS, leaf->key.labels) &&
         PL_cons_functor_v(scratch + LEAF, leaf_functor, scratch + THREAD) &&
         PL_cons_list(scratch + LEAVES, scratch + LEAF, scratch + LEAVES);
}

static bool put_call(term_t scratch, const call_trie *calls, const call_node *call,
                     term_t children) {
  bool ok = PL_put_nil(scratch + LEAVES);
  for (uint32_t leaf = call->first_leaf; ok && leaf != 0; leaf = calls_leaf(calls, leaf)->next)
    ok = prepend_leaf(scratch, calls_leaf(calls, leaf));
  return ok && put_number(scratch + POINT, call->point) &&
         PL_cons_functor(scratch + CALL, call_functor, scratch + POINT, scratch + LEAVES, children);
}

/* Leaves the root in scratch + CALL. `children` is the first of one reference for each level,
 * which collects the finished children of the call that is open there. */
static bool put_trie(term_t scratch, const call_trie *calls, term_t children) {
  const call_node *call = calls_node(calls, ROOT_CALL);
  bool descending = true;
  for (;;) {
    if (descending && !PL_put_nil(children))
      return false;
    if (descending && call->first_child != 0) {
      call = calls_node(calls, call->first_child);
      children++;
      continue;
    }
    if (!put_call(scratch, calls, call, children))
      return false;
    if (call->parent == 0)
      return true;
    if (!PL_cons_list(children - 1, scratch + CALL, children - 1))
      return false;
    descending = call->next_sibling != 0;
    call = calls_node(calls, descending ? call->next_sibling : call->parent);
    if (!descending)
      children--;
  }
}

static foreign_t pl_calls(term_t blob, term_t root) {
  const replay *const run = get_replay(blob);
  const term_t scratch = run ? PL_new_term_refs(SCRATCH_SIZE + LOG_MAX_STACK + 1) : 0;
  return scratch && put_trie(scratch, &run->calls, scratch + SCRATCH_SIZE) &&
         PL_unify(root, scratch + CALL);
}

void install_reading_calls(void) {
  static const char *const states[STATE_COUNT] = {
      "running", "waiting", "gc", "shift", "clause_gc", "atom_gc", "profiler", "unknown", "host"};
  for (size_t state = 0; state < STATE_COUNT; state++)
    state_atoms[state] = PL_new_atom(states[state]);
  call_functor = PL_new_functor(PL_new_atom("call"), 3);
  pair_functor = PL_new_functor(PL_new_atom("-"), 2);
  leaf_functor = PL_new_functor(PL_new_atom("leaf"), 6);
  DEFINE_FOREIGN("$tickprof_calls", 2, pl_calls);
}
