#include "count/meter.h"

#include <pthread.h>
#include <stdlib.h>

#include "util/map.h"
#include "util/vector.h"

/* An engine can move between threads, so its meter is found by its address. A later engine at that
 * address takes the meter over. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static map number_of_engine;
static vector meters = {.item_size = sizeof(meter *)};

static _Thread_local struct {
  uint64_t engine;
  meter *meter;
} latest __attribute__((tls_model("initial-exec")));

static meter *find_or_add(uint64_t engine) {
  const uint32_t known = (uint32_t)map_get(&number_of_engine, engine);
  if (known)
    return *(meter **)vector_at(&meters, known);
  meter *const fresh = calloc(1, sizeof *fresh);
  const uint32_t number = fresh ? vector_add(&meters, (const void *)&fresh) : 0;
  if (number && map_put(&number_of_engine, engine, number))
    return fresh;
  free(fresh);
  return NULL;
}

static _Atomic uint32_t epoch = 1;

void meters_restart(void) {
  epoch++;
}

static meter *switch_to(uint64_t engine) {
  pthread_mutex_lock(&lock);
  meter *const found = find_or_add(engine);
  pthread_mutex_unlock(&lock);
  if (!found)
    return NULL;
  if (!latest.engine) /* a new thread owes nothing to one that had this address */
    found->epoch = 0;
  latest.engine = engine;
  latest.meter = found;
  return found;
}

meter *meter_of(uint64_t engine, int64_t height) {
  meter *const own = latest.engine == engine ? latest.meter : switch_to(engine);
  if (own && own->epoch != epoch)
    *own = (meter){.height = height, .epoch = epoch};
  return own;
}

static void charge(uint32_t unit, int64_t bytes) {
  if (unit && bytes > 0)
    counters_add(unit, COUNT_BYTES, bytes);
}

static void settle(meter *self, const meter_reading *now, int64_t bytes) {
  charge(self->owner, bytes);
  self->height = now->height;
  self->arguments = self->callee_level = 0;
  while (self->callback_count && self->callbacks[self->callback_count - 1].frame > now->frame)
    self->callback_count--;
}

/* A callback at this frame or above has ended, and no older clause has taken a reading since. So
 * the same goal is calling again. */
static uint32_t callback_owner(meter *self, size_t frame) {
  uint32_t owner = self->owner;
  while (self->callback_count && self->callbacks[self->callback_count - 1].frame >= frame)
    owner = self->callbacks[--self->callback_count].owner;
  return owner;
}

/* The caller has built its arguments, and then the head was unified. */
void meter_enter(meter *self, const meter_reading *now, meter_site head) {
  const int64_t grown = now->height - self->height;
  const int64_t beyond = grown > self->arguments ? grown - self->arguments : 0;
  const int64_t in_head = beyond < head.written ? beyond : head.written;
  charge(head.unit, in_head);
  if (now->level != self->callee_level) {
    const meter_callback callback = {now->frame, callback_owner(self, now->frame)};
    if (self->callback_count == METER_MAX_CALLBACKS)
      self->callback_count--;
    self->callbacks[self->callback_count++] = callback;
  }
  settle(self, now, grown - in_head);
}

void meter_exit(meter *self, const meter_reading *now) {
  settle(self, now, now->height - self->height);
}

/* Backtracking has freed the arguments of the goal that failed, so their size is that of its text.
 */
void meter_fail(meter *self, const meter_reading *now) {
  const int64_t grown = now->height - self->height;
  settle(self, now, grown > self->arguments ? grown : self->arguments);
}

void meter_start(meter *self, const meter_reading *now, meter_site goal) {
  self->owner = goal.unit;
  self->arguments = goal.written;
  self->height += goal.added;
  self->callee_level = now->level + 1;
}

/* A caller with counters takes a reading at once, so the owner matters only to one without. */
void meter_leave(meter *self) {
  self->owner = self->callback_count ? self->callbacks[self->callback_count - 1].owner : 0;
}

void meter_retry(meter *self, const meter_reading *choice, uint32_t owner) {
  self->height = choice->height;
  self->owner = owner;
  self->callee_level = choice->level;
}
