/* The foreign predicates by which prolog/tickprof/record/ logs tables, settings and inferences. */
#include "foreign/foreign.h"
#include "run/run.h"
#include "vm/inferences.h"
#include "vm/probe.h"

static bool get_figures(term_t figures, log_tables *tables) {
  uint64_t *const fields[] = {&tables->tables, &tables->empty, &tables->answers,    &tables->nodes,
                              &tables->bytes,  &tables->calls, &tables->reevaluated};
  const term_t figure = PL_new_term_ref();
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
    if (!PL_get_arg(i + 1, figures, figure) || !PL_get_uint64_ex(figure, fields[i]))
      return false;
  return true;
}

/* '$tickprof_log_tables'(:Head, +Flags, +Figures, +Shape, +Argument, +Spread) */
static foreign_t log_one_predicate(term_t head, term_t flags, term_t figures, term_t shape,
                                   term_t argument, term_t spread) {
  predicate_t predicate = NULL;
  log_event event = {.kind = LOG_TABLES, .tables = {0}};
  uint32_t shape_number;
  if (!get_predicate(head, &predicate) || !get_uint32(flags, &event.tables.flags) ||
      !get_figures(figures, &event.tables) || !get_uint32(shape, &shape_number) ||
      !get_uint32(argument, &event.tables.argument) || !get_uint32(spread, &event.tables.spread))
    return FALSE;
  event.tables.shape = (log_shape)shape_number;
  event.tables.definition = vm_own_definition(predicate);
  run_send_event(&event);
  return TRUE;
}

/* '$tickprof_log_settings'(+Bits) */
static foreign_t log_settings(term_t bits) {
  log_event event = {.kind = LOG_SETTINGS};
  if (!get_uint32(bits, &event.settings))
    return FALSE;
  run_send_event(&event);
  return TRUE;
}

/* '$tickprof_set_aside'(+IsAside, -WasAside) */
static foreign_t set_aside(term_t wanted, term_t before) {
  int is_aside;
  return PL_get_bool_ex(wanted, &is_aside) &&
         PL_unify_bool(before, vm_inferences_set_aside(is_aside));
}

static foreign_t log_inferences(void) {
  log_event event = {.kind = LOG_INFERENCES};
  if (vm_inferences_total(&event.inferences))
    run_send_event(&event);
  return TRUE;
}

void install_census(void) {
  DEFINE_FOREIGN("$tickprof_set_aside", 2, set_aside);
  DEFINE_FOREIGN("$tickprof_log_inferences", 0, log_inferences);
  DEFINE_FOREIGN("$tickprof_log_tables", 6, log_one_predicate);
  DEFINE_FOREIGN("$tickprof_log_settings", 1, log_settings);
}
