/* Ticks and the time that they stand for. */
#ifndef TICKPROF_REPLAY_SAMPLE_SUM_H
#define TICKPROF_REPLAY_SAMPLE_SUM_H

#include <stdint.h>

typedef struct {
  uint64_t ticks;
  uint64_t weight;
} tally;

/* A log may state any number, so sums stop at the highest one. */
static inline uint64_t saturating_sum(uint64_t a, uint64_t b) {
  return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static inline void tally_add(tally *sum, tally more) {
  sum->ticks = saturating_sum(sum->ticks, more.ticks);
  sum->weight = saturating_sum(sum->weight, more.weight);
}

#endif
