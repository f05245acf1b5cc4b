#include "count/counters.h"

#include <pthread.h>
#include <stdlib.h>

_Thread_local thread_counters *own_counters __attribute__((tls_model("initial-exec")));

/* An ending thread leaves its counters as they are, for the next new thread to go on with. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static thread_counters *all;
static thread_counters **spare;
static size_t spare_count, set_count;
static pthread_key_t exit_key;

static void hand_back(void *counters) {
  pthread_mutex_lock(&lock);
  spare[spare_count++] = counters;
  pthread_mutex_unlock(&lock);
  own_counters = NULL;
}

static thread_counters *new_set(void) {
  thread_counters **const larger = realloc((void *)spare, (set_count + 1) * sizeof(void *));
  if (!larger)
    return NULL;
  spare = larger;
  thread_counters *const counters = calloc(1, sizeof *counters);
  if (!counters || (set_count == 0 && pthread_key_create(&exit_key, hand_back) != 0)) {
    free(counters);
    return NULL;
  }
  set_count++;
  counters->next = all;
  __atomic_store_n(&all, counters, __ATOMIC_RELEASE);
  return counters;
}

counts *counters_allocate(uint32_t unit) {
  if (!own_counters) {
    pthread_mutex_lock(&lock);
    own_counters = spare_count ? spare[--spare_count] : new_set();
    pthread_mutex_unlock(&lock);
    if (!own_counters)
      return NULL;
    pthread_setspecific(exit_key, own_counters);
  }
  counts **const chunk = &own_counters->chunks[unit / UNITS_PER_CHUNK];
  if (!*chunk)
    __atomic_store_n(chunk, calloc(UNITS_PER_CHUNK, sizeof(counts)), __ATOMIC_RELEASE);
  return *chunk ? &(*chunk)[unit % UNITS_PER_CHUNK] : NULL;
}

counts counters_sum(uint32_t unit) {
  counts sum = {0};
  for (const thread_counters *set = __atomic_load_n(&all, __ATOMIC_ACQUIRE); set; set = set->next) {
    const counts *const chunk =
        __atomic_load_n(&set->chunks[unit / UNITS_PER_CHUNK], __ATOMIC_ACQUIRE);
    for (count_kind kind = COUNT_CALLS; chunk && kind < COUNT_KINDS; kind++)
      sum.of[kind] += __atomic_load_n(&chunk[unit % UNITS_PER_CHUNK].of[kind], __ATOMIC_RELAXED);
  }
  return sum;
}
