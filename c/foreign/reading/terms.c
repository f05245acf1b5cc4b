/* Parts of a replay as Prolog terms. */
#include "foreign/reading/reading.h"

bool unify_text(term_t term, int type, const replay *run, uint32_t text) {
  if (text == 0)
    return PL_unify_atom_chars(term, "none");
  const log_text utf8 = texts_get(&run->names.texts, text);
  return PL_unify_chars(term, type | REP_UTF8, utf8.length, utf8.bytes);
}

bool unify_predicate_name(term_t name, const replay *run, const named_predicate *predicate) {
  if (predicate->flags & LOG_PREDICATE_NIL)
    return PL_unify_nil(name);
  return unify_text(name, PL_ATOM, run, predicate->name);
}

bool unify_flags(term_t list, uint32_t flags, const char *const names[]) {
  const term_t tail = PL_copy_term_ref(list);
  const term_t head = PL_new_term_ref();
  bool ok = tail && head;
  for (unsigned bit = 0; ok && names[bit]; bit++)
    if (flags >> bit & 1)
      ok = PL_unify_list(tail, head, tail) && PL_unify_atom_chars(head, names[bit]);
  return ok && PL_unify_nil(tail);
}
