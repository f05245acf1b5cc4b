/* Conversions that the groups of foreign predicates share. */
#include "foreign/foreign.h"

bool get_predicate(term_t head, predicate_t *predicate) {
  const term_t plain = PL_new_term_ref();
  module_t module = NULL;
  functor_t functor;
  if (!PL_strip_module(head, &module, plain) || !PL_get_functor(plain, &functor))
    return PL_type_error("callable", head);
  *predicate = PL_pred(functor, module);
  return true;
}

bool get_uint32(term_t term, uint32_t *value) {
  unsigned converted = 0;
  const bool valid = PL_cvt_i_uint(term, &converted);
  *value = converted;
  return valid;
}
