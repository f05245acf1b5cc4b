/* The ticks of some samples, and their weight: how much of the measure they stand for. */
#ifndef TICKPROF_REPLAY_SAMPLE_SUM_H
#define TICKPROF_REPLAY_SAMPLE_SUM_H

#include <stdint.h>

typedef struct {
  uint64_t ticks;
  uint64_t weight;
} sample_sum;

/* A log may state any number, so sums stop at the highest one. */
static inline uint64_t saturating_sum(uint64_t a, uint64_t b) {
  return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static inline void sample_sum_add(sample_sum *sum, sample_sum more) {
  sum->ticks = saturating_sum(sum->ticks, more.ticks);
  sum->weight = saturating_sum(sum->weight, more.weight);
}

#endif
