/* Finds the garbage collector's flags. */
#include <pthread.h>
#include <signal.h>

#include "vm/probe_parts.h"

/* Collects under an odd signal mask, and looks for that: the collector saves it by its flags. */
bool probe_collector(vm_target *target, const vm_specimens *known) {
  (void)known;
  sigset_t odd;
  sigset_t usual;
  sigemptyset(&odd);
  sigaddset(&odd, SIGRTMAX - 2);
  sigaddset(&odd, SIGRTMAX - 7);
  sigaddset(&odd, SIGRTMAX - 11);
  pthread_sigmask(SIG_BLOCK, &odd, &usual);
  const bool collected =
      PL_call_predicate(NULL, PL_Q_NODEBUG, PL_predicate("garbage_collect", 0, "system"), 0);
  pthread_sigmask(SIG_SETMASK, &usual, &odd);
  const vm_address engine = current_engine();
  target->layout.engine_gc =
      offset_of_word(target, engine, ENGINE_MAX_SIZE - GC_SIZE, load_u64(&odd, 0));
  target->layout.engine_size = target->layout.engine_gc + GC_SIZE;
  const vm_address flags = engine + target->layout.engine_gc;
  return collected && target->layout.engine_gc &&
         vm_read_word(target, flags + GC_INFERENCES) != 0 &&
         (uint8_t)vm_read_word(target, flags + GC_ACTIVE) == 0 &&
         (uint32_t)vm_read_word(target, flags + GC_ENTERED) == 0;
}
