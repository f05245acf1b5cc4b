#include "vm/probe.h"

#include <pthread.h>
#include <unistd.h>

#include "vm/lasting.h"
#include "vm/names.h"
#include "vm/probe_parts.h"

static vm_target own;

const vm_target *vm_own_target(void) {
  return &own;
}

vm_address vm_own_definition(predicate_t predicate) {
  return definition_of(&own, predicate);
}

static void note_own_process(void) {
  own.process = getpid();
  memory_set_own_process(own.process);
}

const char *vm_probe(const vm_fixtures *known) {
  static const struct {
    probe_part *passes;
    const char *part;
  } probes[] = {
      {probe_definitions, "predicates"},
      {probe_clauses, "clauses"},
      {probe_erased, "erased clauses"},
      {probe_atoms, "atoms"},
      {probe_sources, "source files"},
      {probe_instructions, "instructions"},
      {probe_operands, "operands"},
      {probe_last_calls, "last calls"},
      {probe_frames, "frames"},
      {probe_queries, "queries"},
      {probe_choices, "choice points"},
      {probe_collector, "collector"},
      {probe_threads, "threads"},
      {probe_handles, "thread handles"},
      {probe_engine_slot, "thread-local data"},
      {probe_arguments, "arguments"},
      {probe_terms, "terms"},
      {probe_tables, "tables"},
      {probe_modules, "modules"},
      {probe_stack_sizes, "stacks"},
      {probe_totals, "statistics"},
      {probe_resources, "resources"},
      {probe_lookups, "lists of clauses"},
      {probe_loads, "input contexts"},
  };
  vm_target *const target = &own;
  note_own_process();
  target->addresses.atom_nil = ATOM_nil;
  target->addresses.atom_system = PL_new_atom("system");
  target->addresses.atom_library = PL_new_atom("library");
  target->addresses.atom_temporary = PL_new_atom("temporary");
  target->addresses.meta_call = system_definition(target, "<meta-call>", 1);
  target->addresses.collect_atoms = system_definition(target, "garbage_collect_atoms", 0);
  target->addresses.collect_clauses = system_definition(target, "garbage_collect_clauses", 0);
  target->addresses.wakeup_functor =
      vm_predicate_functor(target, system_definition(target, "$wakeup", 1));
  for (size_t i = 0; i < sizeof probes / sizeof *probes; i++)
    if (!probes[i].passes(target, known))
      return probes[i].part;
  vm_lasting_find(target);
  pthread_atfork(NULL, NULL, note_own_process);
  return NULL;
}

/* The number of one of Prolog's own signals, or 0. Only '$on_signal'(-Number, +Name, :Old, :Old)
 * knows them. */
static uint32_t signal_number(const char *name) {
  const fid_t frame = PL_open_foreign_frame();
  const term_t arguments = PL_new_term_refs(4);
  int number = 0;
  if (!PL_put_atom_chars(arguments + 1, name) ||
      !PL_unify_term(arguments + 2, PL_FUNCTOR_CHARS, ":", 2, PL_CHARS, "system", PL_VARIABLE) ||
      !PL_unify(arguments + 2, arguments + 3) ||
      !PL_call_predicate(NULL, PL_Q_NODEBUG | PL_Q_CATCH_EXCEPTION,
                         PL_predicate("$on_signal", 4, "system"), arguments) ||
      !PL_get_integer(arguments, &number))
    number = 0;
  PL_discard_foreign_frame(frame);
  return (uint32_t)number;
}

/* Searches the engine for the signal being handled. It holds the signal's number, followed by "it
 * is synchronous". */
static void find_current_signal(int signal) {
  vm_target *const target = &own;
  const vm_address engine = current_engine();
  for (size_t at = 0; at < target->layout.engine_gc && !target->layout.engine_signal;
       at += sizeof signal)
    if ((vm_read_word(target, engine + at) & UINT64_C(0xffffffffff)) ==
        ((uint64_t)signal | UINT64_C(1) << 32))
      target->layout.engine_signal = at;
}

void vm_probe_signals(void) {
  static int spare_signal;
  vm_target *const target = &own;
  if (target->layout.engine_signal)
    return;
  if (spare_signal <= 0) {
    target->layout.atom_gc_signal = signal_number("prolog:atom_gc");
    target->layout.clause_gc_signal = signal_number("prolog:clause_gc");
    pl_sigaction_t action = {.sa_cfunction = find_current_signal, .sa_flags = PLSIG_SYNC};
    spare_signal = PL_sigaction(0, &action, NULL);
  }
  /* Prolog delivers it at its next call. */
  if (spare_signal > 0)
    PL_raise(spare_signal);
}
