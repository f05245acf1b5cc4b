/* Finds the garbage collector's flags.
 *
 * The collector saves the signal mask, so collecting under an odd mask shows where. It calls no
 * hook while its flags are set, so they are known by their neighbours: they fill the gap between
 * two fields that each collection sets. */
#include <signal.h>

#include "vm/probe_parts.h"

/* Returns the first word of the mask that was in force, or 0 if Prolog cannot collect. */
static uint64_t collect_under_odd_mask(void) {
  sigset_t odd;
  sigset_t usual;
  sigemptyset(&odd);
  sigaddset(&odd, SIGRTMAX - 2);
  sigaddset(&odd, SIGRTMAX - 7);
  sigaddset(&odd, SIGRTMAX - 11);
  pthread_sigmask(SIG_BLOCK, &odd, &usual);
  pthread_sigmask(SIG_BLOCK, NULL, &odd);
  const bool collected =
      PL_call_predicate(NULL, PL_Q_NODEBUG, PL_predicate("garbage_collect", 0, "system"), 0);
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
  return collected ? load_u64(&odd, 0) : 0;
}

/* The engine's count of inferences is a little past its value at the collection, and grows as
 * statistics/2 says. That figure itself may include joined threads. */
static size_t find_inferences(const vm_target *target, uint64_t at_collection) {
  enum { FEW = 100 };
  const vm_address engine = current_engine();
  for (size_t at = 0; at < ENGINE_MAX_SIZE; at += VM_WORD) {
    uint64_t first;
    if (!vm_read(target, engine + at, &first, sizeof first))
      break;
    if (first - at_collection >= FEW)
      continue;
    const uint64_t before = statistic("inferences");
    first = word_at(engine + at);
    const uint64_t after = statistic("inferences");
    if (after > before && word_at(engine + at) - first == after - before)
      return at;
  }
  return NOT_FOUND;
}

bool probe_collector(vm_target *target, const vm_fixtures *known) {
  (void)known;
  const uint64_t before = statistic("collections");
  const uint64_t mask = collect_under_odd_mask();
  const vm_address engine = current_engine();
  const size_t at =
      mask ? offset_of_word(target, engine, ENGINE_MAX_SIZE - GC_LONG_SIZE, mask) : NOT_FOUND;
  char fields[GC_LONG_SIZE];
  if (at == NOT_FOUND || !vm_read(target, engine + at, fields, sizeof fields))
    return false;
  target->layout.engine_gc = at;
  target->layout.engine_size = at + GC_LONG_SIZE;
  target->layout.engine_inferences = find_inferences(target, load_u64(fields, GC_INFERENCES));
  const uint64_t collections = load_u64(fields, GC_COLLECTIONS);
  return target->layout.engine_inferences != NOT_FOUND && before < collections &&
         collections <= statistic("collections") && fields[GC_ACTIVE] == 0 &&
         load_u32(fields, GC_BLOCKED) == 0 && load_u32(fields, GC_ENTERED) == 0;
}
