#include "foreign/counters.h"

#include "count/counters.h"
#include "foreign/foreign.h"
#include "vm/alternatives.h"
#include "vm/wrapper.h"

_Static_assert(MAX_UNITS == 1 << VM_UNIT_BITS, "a wrapper can tally every unit");

__attribute__((cold, noinline)) static foreign_t refuse_unit(term_t culprit) {
  return (foreign_t)PL_type_error("tickprof_unit", culprit);
}

__attribute__((cold, noinline)) static foreign_t refuse_caller(term_t culprit) {
  return (foreign_t)PL_permission_error("count", "ports_outside_a_wrapper", culprit);
}

/* 0 if the first argument is no unit. */
static inline uint32_t first_unit(vm_foreign_call call) {
  int64_t unit;
  return vm_integer_argument(call, 0, &unit) && unit > 0 && unit < MAX_UNITS ? (uint32_t)unit : 0;
}

static inline bool count(uint32_t unit, count_kind kind, int64_t amount) {
  return counters_add(unit, kind, amount) || PL_resource_error("memory");
}

/* '$tickprof_count'(+Unit): a call of a predicate, or an entry of a clause. */
static foreign_t count_call(term_t first, int arity, control_t control) {
  (void)arity;
  const uint32_t unit = first_unit(vm_foreign_call_of(control));
  return unit ? count(unit, COUNT_CALLS, 1) : refuse_unit(first);
}

/* '$tickprof_enter'(+Clause): an entry of a clause whose wrapper counts ports. */
static foreign_t count_entry(term_t first, int arity, control_t control) {
  (void)arity;
  const vm_foreign_call call = vm_foreign_call_of(control);
  const uint32_t unit = first_unit(call);
  if (!unit)
    return refuse_unit(first);
  vm_wrapper_release_arguments(call);
  return count(unit, COUNT_CALLS, 1);
}

/* `unit` passes a port, and so do the frames that last calls have dropped on the way to it. */
static inline bool count_port(uint32_t unit, vm_tally tally, count_kind kind) {
  return counters_add(unit, kind, 1) &&
         (!tally.times || counters_add(tally.dropped, kind, tally.times));
}

/* '$tickprof_call'(+Predicate, -Joining) leaves a choice point that counts a failure.
 *
 * Prolog does not say why it removes a choice point. But no cut reaches this one while the
 * predicate is running, so then it is an exception. */
static foreign_t port_call(term_t first, int arity, control_t control) {
  (void)arity;
  const vm_foreign_call call = vm_foreign_call_of(control);
  const int reason = PL_foreign_control(control);
  if (reason != PL_FIRST_CALL) {
    const vm_tally tally = vm_wrapper_tally(call, PL_foreign_context(control));
    if (tally.running)
      count_port(tally.running, tally, reason == PL_REDO ? COUNT_FAILS : COUNT_EXCEPTIONS);
    return reason != PL_REDO;
  }
  const uint32_t unit = first_unit(call);
  if (!unit)
    return refuse_unit(first);
  if (!count(unit, COUNT_CALLS, 1))
    return FALSE;
  const ptrdiff_t place = vm_wrapper_call(call, first, unit);
  if (place == VM_NO_WRAPPER)
    return refuse_caller(first);
  if (place == VM_JOINED)
    return TRUE;
  PL_retry(place);
}

static foreign_t port_redo(vm_foreign_call call, intptr_t context) {
  count_port((uint32_t)(context % MAX_UNITS), vm_wrapper_redo(call, context / MAX_UNITS),
             COUNT_REDOS);
  return FALSE;
}

/* '$tickprof_exit'(+Ending, +Running, +Dropped). Unless the exit is deterministic, it leaves a
 * choice point that counts a redo. */
static foreign_t port_exit(term_t first, int arity, control_t control) {
  (void)arity;
  const int reason = PL_foreign_control(control);
  if (reason == PL_PRUNED)
    return TRUE;
  const vm_foreign_call call = vm_foreign_call_of(control);
  if (reason == PL_REDO)
    return port_redo(call, PL_foreign_context(control));
  const uint32_t unit = first_unit(call);
  if (!unit)
    return refuse_unit(first);
  vm_tally tally;
  const vm_exit kind = vm_wrapper_exit(call, &tally);
  if (kind == VM_EXIT_NO_WRAPPER)
    return refuse_caller(first);
  if (!count_port(unit, tally, COUNT_EXITS))
    return (foreign_t)PL_resource_error("memory");
  if (kind == VM_EXIT_DET)
    return TRUE;
  count_port(unit, tally, COUNT_CHOICE_POINTS);
  PL_retry(vm_wrapper_place(call) * MAX_UNITS + unit);
}

/* '$tickprof_step'(+Past, +Next): the goal Past has succeeded, or the clause -Past was entered, and
 * the goal Next is called. Either may be 0. */
static inline foreign_t between_goals(term_t first, int arity, control_t control) {
  (void)arity;
  const vm_foreign_call call = vm_foreign_call_of(control);
  int64_t past;
  int64_t next;
  if (!vm_integer_argument(call, 0, &past) || past <= -MAX_UNITS || past >= MAX_UNITS)
    return refuse_unit(first);
  if (!vm_integer_argument(call, 1, &next) || next < 0 || next >= MAX_UNITS)
    return refuse_unit(first + 1);
  if (past < 0)
    vm_wrapper_release_arguments(call);
  return (past <= 0 || count((uint32_t)past, COUNT_SUCCESSES, 1)) &&
         (past >= 0 || count((uint32_t)-past, COUNT_CALLS, 1)) &&
         (next == 0 || count((uint32_t)next, COUNT_CALLS, 1));
}

/* '$tickprof_step'(+Past, +Next, +Unit, -Unit) also says for which unit the exit is counted. */
static foreign_t before_last_goal(term_t first, int arity, control_t control) {
  return between_goals(first, arity, control) && PL_unify(first + 2, first + 3);
}

void install_counters(void) {
  DEFINE_COUNTER("$tickprof_count", 1, count_call, PL_FA_VARARGS);
  DEFINE_COUNTER("$tickprof_enter", 1, count_entry, PL_FA_VARARGS);
  DEFINE_COUNTER("$tickprof_step", 2, between_goals, PL_FA_VARARGS);
  DEFINE_COUNTER("$tickprof_step", 4, before_last_goal, PL_FA_VARARGS);
  DEFINE_COUNTER("$tickprof_call", 2, port_call, PL_FA_NONDETERMINISTIC | PL_FA_VARARGS);
  DEFINE_COUNTER("$tickprof_exit", 3, port_exit, PL_FA_NONDETERMINISTIC | PL_FA_VARARGS);
  predicate_t call_port = PL_predicate("$tickprof_call", 2, "system");
  vm_know_call_port(call_port);
  vm_exempt_choices(os_address_of(call_port));
  vm_exempt_choices(os_address_of(PL_predicate("$tickprof_exit", 3, "system")));
}
