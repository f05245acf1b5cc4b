#include "capture/audit.h"

#include "util/hash.h"

enum { TICKS_FOR_EACH_RANDOM = 3 };

/* Only one thread counts at a time, so this needs no locked instruction. */
static void increment(_Atomic uint16_t *count) {
  const uint16_t before = atomic_load_explicit(count, memory_order_relaxed);
  atomic_store_explicit(count, (uint16_t)(before + 1), memory_order_relaxed);
}

static void count(audit_counts *self, const sample_message *sample) {
  uint64_t seen[AUDIT_BUCKETS / 64] = {0};
  for (uint32_t i = 0; i < sample->header.sample.site_count; i++) {
    const uint64_t bucket = hash_word(HASH_SEED, sample->places[i].start) % AUDIT_BUCKETS;
    const uint64_t bit = UINT64_C(1) << bucket % 64;
    if (!(seen[bucket / 64] & bit))
      increment(&self->holding[bucket]);
    seen[bucket / 64] |= bit;
  }
  increment(&self->samples);
}

void audit_count_tick(audit *self, const sample_message *sample) {
  increment(&self->ticks);
  if (self->wanted == 0)
    return;
  self->wanted--;
  count(&self->at_tick, sample);
}

void audit_count_random(audit *self, const sample_message *sample) {
  self->wanted = TICKS_FOR_EACH_RANDOM;
  count(&self->at_random, sample);
}

void audit_count_unclear(audit *self) {
  self->wanted = TICKS_FOR_EACH_RANDOM;
  increment(&self->at_random.unclear);
  increment(&self->at_random.samples);
}

static void restart(audit_counts *self) {
  self->samples = 0;
  self->unclear = 0;
  for (size_t i = 0; i < AUDIT_BUCKETS; i++)
    atomic_store_explicit(&self->holding[i], 0, memory_order_relaxed);
}

void audit_restart(audit *self) {
  self->ticks = self->wanted = 0;
  restart(&self->at_tick);
  restart(&self->at_random);
}

/* The chance that just so many of the stacks with a clause are random ones, if both kinds agree. */
static double chance_of(int64_t random, int64_t randoms, int64_t tick, int64_t ticks) {
  double chance = 1;
  const double share = (double)randoms / (double)(randoms + ticks);
  for (int64_t i = 1; i <= random; i++)
    chance *= share * (double)(tick + i) / (double)i;
  for (int64_t i = 0; i < tick; i++)
    chance *= 1 - share;
  return chance;
}

typedef struct {
  int64_t margin; /* beyond three times the expected count */
  double chance;
} bar;

static bool is_excess(bar least, int64_t random, int64_t randoms, int64_t tick, int64_t ticks) {
  enum { FACTOR = 3 };
  return (random - least.margin) * ticks >= FACTOR * tick * randoms &&
         chance_of(random, randoms, tick, ticks) <= least.chance;
}

static bool differs_by(const audit *self, bar least) {
  const int64_t ticks = self->at_tick.samples;
  const int64_t randoms = self->at_random.samples;
  const int64_t clear = randoms - self->at_random.unclear;
  for (size_t i = 0; i < AUDIT_BUCKETS && 2 * ticks > randoms; i++) {
    const int64_t tick = self->at_tick.holding[i];
    const int64_t random = self->at_random.holding[i];
    if (is_excess(least, random, randoms, tick, ticks) ||
        is_excess(least, clear - random, randoms, ticks - tick, ticks))
      return true;
  }
  return false;
}

/* A program has some dozens of clauses that are seen often enough to be judged. */
bool audit_finds_difference(const audit *self) {
  return differs_by(self, (bar){5, 1e-4});
}

/* Chance excesses grow with the count. */
bool audit_has_doubt(const audit *self) {
  return differs_by(self, (bar){2 + self->at_random.samples / 24, 1});
}
