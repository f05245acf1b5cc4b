/* The foreign predicates that count allocation. prolog/tickprof/count/allocation.pl shows how
 * instrumented code calls them, and packs their arguments. */
#include <SWI-Prolog.h>

#include "count/meter.h"
#include "foreign/foreign.h"
#include "vm/position.h"
#include "vm/probe.h"

/* An argument is one of these, or a site: its unit, and then two sizes in cells. */
enum { NOTHING = 0, EXITED = -1, FAILED = -2, LEAVING = -3 };
enum { UNIT_BITS = 21, SIZE_BITS = 16, CELL = 8 };
_Static_assert(MAX_UNITS == 1 << UNIT_BITS, "every unit fits, and all that fits is a unit");

static const vm_target *target;
static vm_address own_definition;

static meter_site site_of(int64_t packed) {
  const uint64_t bits = (uint64_t)packed;
  return (meter_site){.unit = (uint32_t)(bits % MAX_UNITS),
                      .written = CELL * (uint32_t)(uint16_t)(bits >> UNIT_BITS),
                      .added = CELL * (uint32_t)(uint16_t)(bits >> (UNIT_BITS + SIZE_BITS))};
}

static meter_reading reading_at(const vm_position *position) {
  return (meter_reading){position->height, position->frame, position->level};
}

static void take_reading(meter *own, const meter_reading *now, int64_t past) {
  if (past == EXITED)
    meter_exit(own, now);
  else if (past == FAILED)
    meter_fail(own, now);
  else
    meter_enter(own, now, site_of(past));
}

/* The caller's own choice point is for its next clause when it has just been entered. Later it is
 * that of a branch, which takes a reading itself. */
static bool must_see_retry(const vm_position *position, int64_t past) {
  const vm_choice_owner owner = vm_next_choice_owner(position, own_definition);
  return owner == VM_CHOICE_OF_CALLEE || (owner == VM_CHOICE_OF_CALLER && past > 0);
}

static void see_retry(meter *own, const meter_reading *now, uint32_t owner) {
  const vm_position choice = vm_position_at_next_choice(target);
  const meter_reading then = reading_at(&choice);
  meter_fail(own, now);
  meter_retry(own, &then, owner);
}

/* '$tickprof_meter'(+Past, +Next)
 *
 * What is allocated after backtracking must be measured from the height that it went back to. So
 * this leaves a choice point on top of each new one, which notes that height and fails. Whatever
 * cuts the other cuts this one, so no goal becomes nondeterministic. */
static foreign_t read_meter(term_t arguments, int arity, control_t control) {
  (void)arity;
  const int reason = PL_foreign_control(control);
  if (reason == PL_PRUNED || !target)
    return TRUE;
  const vm_position position = vm_position_now(target);
  const meter_reading now = reading_at(&position);
  meter *const own = meter_of(position.engine, position.height);
  if (!own)
    return (foreign_t)PL_resource_error("memory");
  if (reason == PL_REDO) {
    see_retry(own, &now, (uint32_t)PL_foreign_context(control));
    return FALSE;
  }
  int64_t past;
  int64_t next;
  if (!PL_get_int64_ex(arguments, &past) || !PL_get_int64_ex(arguments + 1, &next))
    return FALSE;
  take_reading(own, &now, past);
  const uint32_t owner = own->owner;
  if (next == LEAVING)
    meter_leave(own);
  else if (next != NOTHING)
    meter_start(own, &now, site_of(next));
  if (must_see_retry(&position, past))
    PL_retry(owner);
  return TRUE;
}

/* '$tickprof_start_meter'(+Collections, +Collected): fails unless the VM's totals are these. */
static foreign_t start_meter(term_t collections, term_t collected) {
  uint64_t count;
  uint64_t bytes;
  if (!PL_get_uint64_ex(collections, &count) || !PL_get_uint64_ex(collected, &bytes) ||
      !is_layout_known() || !vm_has_totals(vm_own_target(), count, bytes))
    return FALSE;
  own_definition = vm_own_definition(PL_predicate("$tickprof_meter", 2, "system"));
  target = vm_own_target();
  return TRUE;
}

void install_metering(void) {
  DEFINE_COUNTER("$tickprof_meter", 2, read_meter, PL_FA_NONDETERMINISTIC | PL_FA_VARARGS);
  DEFINE_FOREIGN("$tickprof_start_meter", 2, start_meter);
}
