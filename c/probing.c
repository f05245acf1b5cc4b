/* The foreign predicates that tell whether this process can be recorded. */
#include <SWI-Prolog.h>
#include <stdatomic.h>

#include "foreign.h"
#include "vm/probe.h"

static atomic_bool layout_known;

/* '$tickprof_probe'(:Grammar, +File, +Line, :Dynamic, -Result): Result is `known` or
 * unknown(Part). */
static foreign_t probe(term_t grammar, term_t file, term_t line, term_t dynamic, term_t result) {
  vm_specimens known = {.running = PL_predicate("$tickprof_probe", 5, FOREIGN_MODULE)};
  if (!get_predicate(grammar, &known.grammar) || !PL_get_atom_ex(file, &known.file) ||
      !get_uint32(line, &known.line) || !get_predicate(dynamic, &known.dynamic))
    return FALSE;
  const char *const unknown = layout_known ? NULL : vm_probe(&known);
  layout_known = !unknown;
  return (foreign_t)(unknown
                         ? PL_unify_term(result, PL_FUNCTOR_CHARS, "unknown", 1, PL_CHARS, unknown)
                         : PL_unify_atom_chars(result, "known"));
}

/* '$tickprof_built_for'(-Version) */
static foreign_t built_for(term_t version) {
  return (foreign_t)PL_unify_integer(version, PLVERSION);
}

bool is_layout_known(void) {
  return layout_known;
}

void install_probing(void) {
  DEFINE_FOREIGN("$tickprof_probe", 5, probe);
  DEFINE_FOREIGN("$tickprof_built_for", 1, built_for);
}
