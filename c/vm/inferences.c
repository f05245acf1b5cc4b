#include "vm/inferences.h"

#include <pthread.h>

#include "util/map.h"
#include "vm/in_place.h"
#include "vm/layout.h"
#include "vm/names.h"
#include "vm/probe.h"
#include "vm/resources.h"

/* An engine that has ended stays in Prolog's table for a moment, and a new one may get its address.
 * So it is marked in a field that only delays its next collection, and that a new one has as 0. */
#define ENDED UINT64_MAX

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static map settled; /* from an engine to its count when that was last added or skipped, + 1 */
static map aside;   /* of engines */
static uint64_t sum;
static bool is_counting, has_gap;
static atom_t collector;

static vm_address mark_of(vm_address engine) {
  return engine + vm_own_target()->layout.engine_gc + GC_INFERENCES;
}

/* How much the gc thread does depends on when it gets to run. */
static bool is_collector(const vm_target *own, vm_address engine) {
  const vm_address info = vm_read_word(own, engine + own->layout.engine_info);
  const vm_address handle =
      vm_read_word(own, vm_blob_data(own, vm_read_word(own, info + own->layout.info_symbol)));
  return vm_read_word(own, handle + HANDLE_ALIAS) == collector;
}

static void settle(vm_address engine, void *closure) {
  const vm_target *const own = vm_own_target();
  (void)closure;
  if (vm_read_word(own, mark_of(engine)) == ENDED)
    return;
  const uint64_t now = vm_read_word(own, engine + own->layout.engine_inferences) + 1;
  const uint64_t known = map_get(&settled, engine);
  if (is_counting && !map_get(&aside, engine) && !is_collector(own, engine))
    sum += now - (known ? known : 1);
  has_gap |= (is_counting && now < known) || !map_put(&settled, engine, now);
}

/* Before version 9.2, Prolog takes this function to return whether it has succeeded. */
static int settle_at_end(void *closure) {
  const vm_address engine = current_engine();
  pthread_mutex_lock(&lock);
  settle(engine, closure);
  *(uint64_t *)(uintptr_t)mark_of(engine) = ENDED; /* NOLINT(performance-no-int-to-ptr) */
  map_remove(&settled, engine);
  map_remove(&aside, engine);
  pthread_mutex_unlock(&lock);
  return TRUE;
}

/* Another thread may have been changing the maps at the fork, so their memory is given up. */
static void forget_in_child(void) {
  pthread_mutex_init(&lock, NULL);
  settled = aside = (map){0};
  is_counting = false;
}

static void watch_ends(void) {
  collector = PL_new_atom("gc");
  pthread_atfork(NULL, NULL, forget_in_child);
  PL_thread_at_exit((void (*)(void *))(void (*)(void))settle_at_end, NULL, TRUE);
}

void vm_inferences_reset(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_ends);
  pthread_mutex_lock(&lock);
  sum = 0;
  is_counting = has_gap = false;
  pthread_mutex_unlock(&lock);
}

void vm_inferences_enable(bool counts) {
  pthread_mutex_lock(&lock);
  if (counts != is_counting)
    has_gap |= !vm_visit_engines(vm_own_target(), settle, NULL);
  is_counting = counts;
  pthread_mutex_unlock(&lock);
}

bool vm_inferences_set_aside(bool is_aside) {
  const vm_address engine = current_engine();
  pthread_mutex_lock(&lock);
  const bool was_aside = map_get(&aside, engine);
  if (is_counting)
    settle(engine, NULL);
  if (is_aside)
    has_gap |= !map_put(&aside, engine, 1);
  else
    map_remove(&aside, engine);
  pthread_mutex_unlock(&lock);
  return was_aside;
}

bool vm_inferences_total(uint64_t *total) {
  pthread_mutex_lock(&lock);
  *total = sum;
  const bool is_whole = !has_gap;
  pthread_mutex_unlock(&lock);
  return is_whole;
}
