/* The predicates that describe the latest replay: its tree and its run-wide counts.
 *
 * A handle is Kind(Serial, Number). The serial ties it to one replay, and the number is checked
 * against that replay, so no handle can reach memory that is not a node or a predicate. */
#include "foreign/reading/reading.h"

typedef struct {
  const char *name;
  functor_t functor;
} handle_kind;

static handle_kind node_handle = {.name = "profile_node"};
static handle_kind predicate_handle = {.name = "profile_predicate"};

static bool unify_handle(term_t handle, const handle_kind *kind, const shared_replay *shared,
                         uint32_t number) {
  if (number == 0)
    return PL_unify_nil(handle);
  return PL_unify_term(handle, PL_FUNCTOR, kind->functor, NUMBER_ARG(shared->serial),
                       NUMBER_ARG(number));
}

static bool get_integer_argument(term_t compound, size_t index, int64_t *value) {
  const term_t argument = PL_new_term_ref();
  return argument && PL_get_arg(index, compound, argument) && PL_is_integer(argument) &&
         PL_get_int64(argument, value);
}

/* Gives the number 0 for a handle into another replay. False after raising a type error. */
static bool get_handle(term_t handle, const handle_kind *kind, const shared_replay *shared,
                       uint32_t *number) {
  int64_t serial;
  int64_t stated;
  *number = 0;
  if (!PL_is_functor(handle, kind->functor) || !get_integer_argument(handle, 1, &serial) ||
      !get_integer_argument(handle, 2, &stated))
    return PL_type_error(kind->name, handle);
  if (shared && serial == shared->serial && stated > 0 && stated <= UINT32_MAX)
    *number = (uint32_t)stated;
  return true;
}

/* NULL where there is no node, as for [] and the root of an empty tree, or after an error. */
static const range_node *get_node(term_t handle, const shared_replay *shared) {
  const range_tree *const tree = shared ? &shared->run->code.tree : NULL;
  int64_t integer;
  if (PL_is_integer(handle) && PL_get_int64(handle, &integer) && integer == 0)
    return tree ? range_tree_node(tree, tree->root) : NULL;
  uint32_t number;
  if (PL_get_nil(handle) || !get_handle(handle, &node_handle, shared, &number))
    return NULL;
  const range_node *const node = tree ? range_tree_node(tree, number) : NULL;
  if (!node)
    PL_existence_error(node_handle.name, handle);
  return node;
}

static const named_predicate *get_pred_handle(term_t handle, const shared_replay *shared) {
  uint32_t number;
  if (!get_handle(handle, &predicate_handle, shared, &number))
    return NULL;
  if (number != 0 && number <= shared->run->names.predicates.count)
    return vector_at(&shared->run->names.predicates, number);
  PL_existence_error(predicate_handle.name, handle);
  return NULL;
}

static foreign_t pl_profnode(term_t handle, term_t key, term_t predicate, term_t ticks, term_t left,
                             term_t right) {
  shared_replay *const shared = acquire_latest_replay();
  const range_node *const node = get_node(handle, shared);
  const code_entry *const entry = node ? code_entry_at(&shared->run->code, node->value) : NULL;
  const bool ok = entry && PL_unify_uint64(key, node->start) &&
                  unify_handle(predicate, &predicate_handle, shared, entry->identity.predicate) &&
                  PL_unify_uint64(ticks, entry->ticks) &&
                  unify_handle(left, &node_handle, shared, node->child[RANGE_LEFT]) &&
                  unify_handle(right, &node_handle, shared, node->child[RANGE_RIGHT]);
  release_replay(shared);
  return ok;
}

static bool unify_code(term_t code, const code_entry *entry) {
  static const char *const kinds[] = {
      [CODE_PREDICATE] = "predicate", [CODE_ASSERTED] = "asserted", [CODE_ERASED] = "erased"};
  const code_identity *const identity = &entry->identity;
  if (identity->kind != CODE_SOURCE)
    return PL_unify_atom_chars(code, kinds[identity->kind]);
  return PL_unify_term(code, PL_FUNCTOR_CHARS, "code", 4, NUMBER_ARG(entry->source_id),
                       NUMBER_ARG(identity->clause), NUMBER_ARG(identity->file),
                       NUMBER_ARG(identity->line));
}

static foreign_t pl_node_code(term_t handle, term_t code) {
  shared_replay *const shared = acquire_latest_replay();
  const range_node *const node = get_node(handle, shared);
  const bool ok = node && unify_code(code, code_entry_at(&shared->run->code, node->value));
  release_replay(shared);
  return ok;
}

static foreign_t pl_predicate_info(term_t handle, term_t module, term_t name, term_t arity) {
  shared_replay *const shared = acquire_latest_replay();
  const named_predicate *const predicate = get_pred_handle(handle, shared);
  const bool ok = predicate && unify_text(module, PL_ATOM, shared->run, predicate->module) &&
                  unify_predicate_name(name, shared->run, predicate) &&
                  PL_unify_uint64(arity, predicate->arity);
  release_replay(shared);
  return ok;
}

static foreign_t pl_profglobs(term_t ticks, term_t gc, term_t code_space, term_t shift,
                              term_t allocation, term_t indexing, term_t overhead) {
  static const replay nothing;
  shared_replay *const shared = acquire_latest_replay();
  const replay *const run = shared ? shared->run : &nothing;
  const uint64_t *const in_state = run->state_ticks;
  const uint64_t collecting =
      in_state[LOG_STATE_GC] + in_state[LOG_STATE_CLAUSE_GC] + in_state[LOG_STATE_ATOM_GC];
  const bool ok =
      PL_unify_uint64(ticks, run->total.ticks) && PL_unify_uint64(gc, collecting) &&
      PL_unify_integer(code_space, 0) && PL_unify_uint64(shift, in_state[LOG_STATE_SHIFT]) &&
      PL_unify_integer(allocation, 0) && PL_unify_uint64(indexing, run->indexing_ticks) &&
      PL_unify_uint64(overhead, in_state[LOG_STATE_PROFILER]);
  release_replay(shared);
  return ok;
}

void install_reading_nodes(void) {
  node_handle.functor = PL_new_functor(PL_new_atom(node_handle.name), 2);
  predicate_handle.functor = PL_new_functor(PL_new_atom(predicate_handle.name), 2);
  DEFINE_FOREIGN("$profnode", 6, pl_profnode);
  DEFINE_FOREIGN("$tickprof_node", 2, pl_node_code);
  DEFINE_FOREIGN("$get_pred_pinfo", 4, pl_predicate_info);
  DEFINE_FOREIGN("$profglobs", 7, pl_profglobs);
}
