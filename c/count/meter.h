/* Divides the growth of an engine's global stack among the units that caused it.
 *
 * Instrumented clauses take readings. What has been allocated since the previous one is charged to
 * the owner, which is the goal that was started last. */
#ifndef TICKPROF_COUNT_METER_H
#define TICKPROF_COUNT_METER_H

#include "count/counters.h"

typedef struct {
  int64_t height; /* rises by allocation, and falls by backtracking */
  size_t frame;   /* the clause's place on the stack; a callee's is no lower */
  uint32_t level; /* one more in a predicate that the clause calls */
} meter_reading;

/* A goal or a head, with the sizes that its text shows. */
typedef struct {
  uint32_t unit;
  uint32_t written; /* the bytes of a goal's arguments, or the most that a head can build */
  uint32_t added;   /* the bytes that rewriting has added to a goal's arguments */
} meter_site;

/* Code without counters, such as maplist/2, has called a clause on behalf of `owner`. */
typedef struct {
  size_t frame;
  uint32_t owner;
} meter_callback;

enum { METER_MAX_CALLBACKS = 64 };

typedef struct {
  int64_t height;
  uint32_t owner;        /* or 0 */
  uint32_t arguments;    /* the owner's bytes that no reading has seen yet */
  uint32_t callee_level; /* of a clause that the owner would call directly, or 0 */
  uint32_t epoch;
  uint32_t callback_count;
  meter_callback callbacks[METER_MAX_CALLBACKS];
} meter;

/* The meter of the engine that the calling thread runs. NULL when memory is short. */
meter *meter_of(uint64_t engine, int64_t height);

/* Makes every meter start afresh, so that no goal is charged for loading or for opening a run. */
void meters_restart(void);

/* Each reading is one of these three: a clause was entered, a goal has exited, or one failed. */
void meter_enter(meter *self, const meter_reading *now, meter_site head);
void meter_exit(meter *self, const meter_reading *now);
void meter_fail(meter *self, const meter_reading *now);

/* It may be followed by one of these: a goal starts, the clause ends, or backtracking goes on to a
 * choice point that `owner` left. */
void meter_start(meter *self, const meter_reading *now, meter_site goal);
void meter_leave(meter *self);
void meter_retry(meter *self, const meter_reading *choice, uint32_t owner);

#endif
