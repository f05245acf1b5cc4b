/* The foreign predicates behind prof_label/2. Prolog keeps saved labels as a string with the bytes
 * of an id for each key. */
#include <stdlib.h>
#include <string.h>

#include "foreign/foreign.h"
#include "label/current.h"
#include "label/entries.h"
#include "vm/alternatives.h"

typedef struct {
  engine_labels *labels;
  label_id earlier[MAX_LABEL_KEYS];
} undo;

static functor_t equals_functor;

static engine_labels *own_labels(void) {
  engine_labels *const labels = engine_labels_find((uint32_t)PL_thread_self());
  return labels && labels->claimed ? labels : NULL;
}

/* Returns the number of keys. */
static uint32_t copy_labels(const engine_labels *labels, label_id ids[MAX_LABEL_KEYS]) {
  const uint32_t count = label_key_count();
  for (uint32_t key = 0; key < count; key++)
    ids[key] = labels->of_key[key];
  return count;
}

static void set_labels(engine_labels *labels, const label_id ids[MAX_LABEL_KEYS]) {
  const uint32_t count = label_key_count();
  for (uint32_t key = 0; key < count; key++)
    atomic_store_explicit(&labels->of_key[key], ids[key], memory_order_release);
}

static bool is_ascii(const char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++)
    if (bytes[i] & 0x80)
      return false;
  return true;
}

/* Converting is much of an entry's cost, and an ASCII atom needs none. */
static bool get_text(term_t term, unsigned types, log_text *text) {
  char *bytes;
  if (!(PL_get_atom_nchars(term, &text->length, &bytes) && is_ascii(bytes, text->length)) &&
      !PL_get_nchars(term, &text->length, &bytes, types | BUF_STACK | REP_UTF8))
    return false;
  text->bytes = bytes;
  return true;
}

/* Puts the label that `pair` names at its key in `ids`. */
static bool add_pair(term_t pair, term_t part, label_id ids[MAX_LABEL_KEYS]) {
  log_text key;
  log_text value;
  bool valid;
  PL_STRINGS_MARK();
  valid = PL_is_functor(pair, equals_functor) && PL_get_arg(1, pair, part) &&
          get_text(part, CVT_ATOM, &key) && key.length > 0 && PL_get_arg(2, pair, part) &&
          get_text(part, CVT_ATOMIC, &value);
  const label_id label = valid ? label_intern(key, value) : 0;
  if (label)
    ids[label_key(label)] = label;
  PL_STRINGS_RELEASE();
  return valid;
}

static bool get_labels(term_t given, label_id ids[MAX_LABEL_KEYS]) {
  const term_t part = PL_new_term_ref();
  if (PL_is_functor(given, equals_functor))
    return part && add_pair(given, part, ids);
  const term_t list = PL_copy_term_ref(given);
  const term_t pair = PL_new_term_ref();
  bool valid = part && list && pair && PL_skip_list(list, 0, NULL) == PL_LIST;
  while (valid && PL_get_list(list, pair, list))
    valid = add_pair(pair, part, ids);
  return valid;
}

/* Sets the labels and leaves a choice point, which puts the earlier ones back when it goes. */
static foreign_t hold(engine_labels *labels, const label_id ids[MAX_LABEL_KEYS]) {
  undo *const record = calloc(1, sizeof *record);
  if (!record)
    return (foreign_t)PL_resource_error("memory");
  record->labels = labels;
  copy_labels(labels, record->earlier);
  set_labels(labels, ids);
  PL_retry_address(record);
}

static foreign_t release(control_t control) {
  undo *const record = PL_foreign_context_address(control);
  set_labels(record->labels, record->earlier);
  free(record);
  return PL_foreign_control(control) == PL_PRUNED;
}

/* '$tickprof_enter_labels'(+Labels, +Counted, -Outer): adds Labels until it is backtracked into,
 * cut or unwound. Fails if Labels are malformed or this engine has not claimed its place. */
static foreign_t enter_labels(term_t given, term_t counted, term_t outer, control_t control) {
  if (PL_foreign_control(control) != PL_FIRST_CALL)
    return release(control);
  engine_labels *const labels = own_labels();
  label_id added[MAX_LABEL_KEYS] = {0};
  label_id ids[MAX_LABEL_KEYS] = {0};
  int counts;
  if (!labels || !PL_get_bool(counted, &counts) || !get_labels(given, added))
    return FALSE;
  const uint32_t count = copy_labels(labels, ids);
  if (!PL_unify_string_nchars(outer, count * sizeof *ids, (const char *)ids))
    return FALSE;
  for (uint32_t key = 0; key < count; key++) {
    if (added[key])
      ids[key] = added[key];
    if (added[key] && counts)
      label_entries_add(added[key]);
  }
  return hold(labels, ids);
}

/* A continuation can carry saved labels to another process. */
static bool is_label_of(uint32_t key, label_id label) {
  return label_key(label) == key && label_value(label) <= label_last_value(key);
}

/* '$tickprof_leave_labels'(+Outer): likewise, goes back to the labels that an entry found. */
static foreign_t leave_labels(term_t outer, control_t control) {
  if (PL_foreign_control(control) != PL_FIRST_CALL)
    return release(control);
  label_id ids[MAX_LABEL_KEYS] = {0};
  char *bytes;
  size_t length;
  if (!PL_get_string(outer, &bytes, &length) || length > sizeof ids)
    return (foreign_t)PL_type_error("saved_labels", outer);
  memcpy(ids, bytes, length);
  for (uint32_t key = 0; key < length / sizeof *ids; key++)
    if (!is_label_of(key, ids[key]))
      ids[key] = 0;
  engine_labels *const labels = own_labels();
  return labels ? hold(labels, ids) : TRUE;
}

/* '$tickprof_claim_labels'(+Claimed): takes this engine's place, or gives it up, with no labels. */
static foreign_t claim_labels(term_t claimed) {
  int claims;
  if (!PL_get_bool_ex(claimed, &claims))
    return FALSE;
  engine_labels *const labels = engine_labels_create((uint32_t)PL_thread_self());
  if (!labels)
    return (foreign_t)PL_resource_error("memory");
  set_labels(labels, (const label_id[MAX_LABEL_KEYS]){0});
  labels->claimed = claims;
  return TRUE;
}

void install_labelling(void) {
  equals_functor = PL_new_functor(PL_new_atom("="), 2);
  DEFINE_NONDETERMINISTIC("$tickprof_enter_labels", 3, enter_labels);
  DEFINE_NONDETERMINISTIC("$tickprof_leave_labels", 1, leave_labels);
  vm_exempt_choices(os_address_of(PL_predicate("$tickprof_enter_labels", 3, FOREIGN_MODULE)));
  vm_exempt_choices(os_address_of(PL_predicate("$tickprof_leave_labels", 1, FOREIGN_MODULE)));
  DEFINE_FOREIGN("$tickprof_claim_labels", 1, claim_labels);
}
