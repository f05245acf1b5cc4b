/* The foreign predicates behind exact counts. prolog/tickprof/count/rewrite.pl shows how
 * instrumented code calls them. */
#include <SWI-Prolog.h>

#include "count/units.h"
#include "foreign/foreign.h"
#include "log/event.h"
#include "vm/alternatives.h"
#include "vm/choice.h"
#include "vm/probe.h"

static predicate_t call_port;

static bool get_unit(term_t term, uint32_t *unit) {
  int number = 0;
  const bool valid = PL_get_integer(term, &number) && number > 0 && number < MAX_UNITS;
  *unit = (uint32_t)number;
  return valid || PL_type_error("tickprof_unit", term);
}

static bool count(uint32_t unit, count_kind kind, int64_t amount) {
  return counters_add(unit, kind, amount) || PL_resource_error("memory");
}

/* '$tickprof_count'(+Unit): a call of a predicate, or an entry of a clause. */
static foreign_t count_call(term_t term) {
  uint32_t unit;
  return get_unit(term, &unit) && count(unit, COUNT_CALLS, 1);
}

/* Counts `first`, and leaves a choice point that counts `retried` and fails.
 *
 * Prolog does not say why it removes a choice point. That of a call goes by the wrapper's own cut,
 * together with that of an exit, or else by an exception. So each removal counts as an exception,
 * and the first two cases take it back. */
static foreign_t count_ports(term_t term, control_t control, count_kind first, count_kind retried,
                             int64_t exceptions_if_removed) {
  uint32_t unit;
  switch (PL_foreign_control(control)) {
  case PL_FIRST_CALL:
    if (!get_unit(term, &unit) || !count(unit, first, 1))
      return FALSE;
    PL_retry(unit);
  case PL_REDO:
    count((uint32_t)PL_foreign_context(control), retried, 1);
    return FALSE;
  default:
    counters_add((uint32_t)PL_foreign_context(control), COUNT_EXCEPTIONS, exceptions_if_removed);
    return TRUE;
  }
}

/* '$tickprof_call'(+Predicate) */
static foreign_t port_call(term_t predicate, control_t control) {
  return count_ports(predicate, control, COUNT_CALLS, COUNT_FAILS, 1);
}

/* '$tickprof_exit'(+Clause, -Det): Det is [] if no choice point but that of '$tickprof_call'/1
 * is left in the calling clause. A resumed continuation lacks even that. */
static foreign_t port_exit(term_t clause, term_t det) {
  uint32_t unit;
  if (!get_unit(clause, &unit) || !count(unit, COUNT_EXITS, 1))
    return FALSE;
  const vm_choices left = vm_caller_choices(call_port);
  if (left == VM_ONLY_MARKER_CHOICE)
    counters_add(unit, COUNT_EXCEPTIONS, -1);
  return left == VM_OTHER_CHOICE || PL_unify_nil(det);
}

/* '$tickprof_redo'(+Clause) */
static foreign_t port_redo(term_t clause, control_t control) {
  return count_ports(clause, control, COUNT_CHOICE_POINTS, COUNT_REDOS, -1);
}

/* '$tickprof_step'(+Past, +Next): the goal Past has succeeded, or the clause -Past was entered, and
 * the goal Next is called. Either may be 0. */
static foreign_t between_goals(term_t first, int arity, control_t control) {
  (void)arity;
  (void)control;
  int past = 0;
  int next = 0;
  if (!PL_get_integer(first, &past) || past <= -MAX_UNITS || past >= MAX_UNITS)
    return (foreign_t)PL_type_error("tickprof_unit", first);
  if (!PL_get_integer(first + 1, &next) || next < 0 || next >= MAX_UNITS)
    return (foreign_t)PL_type_error("tickprof_unit", first + 1);
  return (past <= 0 || count((uint32_t)past, COUNT_SUCCESSES, 1)) &&
         (past >= 0 || count((uint32_t)-past, COUNT_CALLS, 1)) &&
         (next == 0 || count((uint32_t)next, COUNT_CALLS, 1));
}

/* '$tickprof_step'(+Past, +Next, +Unit, -Unit) also says for which unit the exit is counted. */
static foreign_t before_last_goal(term_t first, int arity, control_t control) {
  return between_goals(first, arity, control) && PL_unify(first + 2, first + 3);
}

static bool get_position(term_t file, term_t modified, term_t line, unit_facts *facts) {
  atom_t path;
  if (!PL_get_atom_ex(file, &path) || !PL_get_float_ex(modified, &facts->modified) ||
      !get_uint32(line, &facts->line))
    return false;
  PL_register_atom(path);
  facts->path = path;
  return true;
}

static foreign_t unify_new_unit(term_t unit, uint32_t number) {
  return (foreign_t)(number ? PL_unify_int64(unit, number) : PL_resource_error("counters"));
}

/* '$tickprof_add_predicate'(:Head, +Level, +File, +Modified, +Line, -Unit) */
static foreign_t add_predicate(term_t head, term_t level, term_t file, term_t modified, term_t line,
                               term_t unit) {
  unit_facts facts = {0};
  predicate_t predicate = NULL;
  if (!get_predicate(head, &predicate) || !get_uint32(level, &facts.level) ||
      !get_position(file, modified, line, &facts))
    return FALSE;
  facts.definition = vm_own_definition(predicate);
  return unify_new_unit(unit, units_add(&facts));
}

/* '$tickprof_add_clause'(+Predicate, +Number, +File, +Modified, +Line, +Shortcut, -Unit):
 * Shortcut is 1 if an entry is a call, 2 if an exit is an entry, else 0. */
static foreign_t add_clause(term_t predicate, term_t number, term_t file, term_t modified,
                            term_t line, term_t shortcut, term_t unit) {
  unit_facts facts = {0};
  uint32_t which;
  if (!get_unit(predicate, &facts.predicate) || !get_uint32(number, &facts.clause) ||
      !get_uint32(shortcut, &which) || !get_position(file, modified, line, &facts))
    return FALSE;
  facts.entry_is_call = which == 1;
  facts.exit_is_entry = which == 2;
  return unify_new_unit(unit, units_add(&facts));
}

/* '$tickprof_add_goal'(+Clause, +Name, +Arity, +Ordinal, +Occurrences, +IsPassed, +Fork, -Unit) */
static foreign_t add_goal(term_t clause, term_t name, term_t arity, term_t ordinal,
                          term_t occurrences, term_t is_passed, term_t fork, term_t unit) {
  unit_goal goal = {0};
  uint32_t parent;
  atom_t atom;
  int passed;
  if (!get_unit(clause, &parent) || !PL_get_atom_ex(name, &atom) ||
      !get_uint32(arity, &goal.arity) || !get_uint32(ordinal, &goal.ordinal) ||
      !get_uint32(occurrences, &goal.occurrences) || !PL_get_bool_ex(is_passed, &passed) ||
      !get_uint32(fork, &goal.fork))
    return FALSE;
  PL_register_atom(atom);
  goal.name = atom;
  goal.is_passed = passed;
  return unify_new_unit(unit, units_add_goal(parent, goal));
}

static foreign_t call_by_entries(term_t predicate) {
  uint32_t unit;
  if (!get_unit(predicate, &unit))
    return FALSE;
  units_call_by_entries(unit);
  return TRUE;
}

/* '$tickprof_withdraw'(+Predicate, +Reason) */
static foreign_t withdraw(term_t predicate, term_t reason) {
  uint32_t unit;
  uint32_t level;
  if (!get_unit(predicate, &unit) || !get_uint32(reason, &level))
    return FALSE;
  units_withdraw(unit, level);
  return TRUE;
}

static foreign_t retire(term_t predicate) {
  uint32_t unit;
  if (!get_unit(predicate, &unit))
    return FALSE;
  units_retire(unit);
  return TRUE;
}

/* '$tickprof_counts'(+Unit, -Counts): counts(Calls, Exits, Redos, Fails, Exceptions) since the
 * last reset. */
static foreign_t unit_counts(term_t term, term_t result) {
  uint32_t unit;
  counts counted;
  return get_unit(term, &unit) && units_counts(unit, SINCE_RESET, &counted) &&
         PL_unify_term(result, PL_FUNCTOR_CHARS, "counts", 5, NUMBER_ARG(counted.of[COUNT_CALLS]),
                       NUMBER_ARG(counted.of[COUNT_EXITS]), NUMBER_ARG(counted.of[COUNT_REDOS]),
                       NUMBER_ARG(counted.of[COUNT_FAILS]),
                       NUMBER_ARG(counted.of[COUNT_EXCEPTIONS]));
}

static foreign_t reset_counts(void) {
  units_start_from_now(SINCE_RESET);
  return TRUE;
}

void install_counting(void) {
  DEFINE_COUNTER("$tickprof_count", 1, count_call, 0);
  DEFINE_COUNTER("$tickprof_step", 2, between_goals, PL_FA_VARARGS);
  DEFINE_COUNTER("$tickprof_step", 4, before_last_goal, PL_FA_VARARGS);
  DEFINE_COUNTER("$tickprof_call", 1, port_call, PL_FA_NONDETERMINISTIC);
  DEFINE_COUNTER("$tickprof_exit", 2, port_exit, 0);
  DEFINE_COUNTER("$tickprof_redo", 1, port_redo, PL_FA_NONDETERMINISTIC);
  call_port = PL_predicate("$tickprof_call", 1, "system");
  vm_exempt_choices(os_address_of(call_port));
  vm_exempt_choices(os_address_of(PL_predicate("$tickprof_redo", 1, "system")));
  DEFINE_FOREIGN("$tickprof_add_predicate", 6, add_predicate);
  DEFINE_FOREIGN("$tickprof_add_clause", 7, add_clause);
  DEFINE_FOREIGN("$tickprof_add_goal", 8, add_goal);
  DEFINE_FOREIGN("$tickprof_call_by_entries", 1, call_by_entries);
  DEFINE_FOREIGN("$tickprof_withdraw", 2, withdraw);
  DEFINE_FOREIGN("$tickprof_retire", 1, retire);
  DEFINE_FOREIGN("$tickprof_counts", 2, unit_counts);
  DEFINE_FOREIGN("$tickprof_reset_counts", 0, reset_counts);
}
