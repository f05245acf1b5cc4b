/* What is counted: instrumented predicates, their clauses and goals. Any thread may call these.
 *
 * Most of a predicate's counts are sums over its clauses, which saves counting them twice. */
#ifndef TICKPROF_COUNT_UNITS_H
#define TICKPROF_COUNT_UNITS_H

#include "count/counters.h"

/* The `ordinal`th of a clause's `occurrences` goals with this name and arity. */
typedef struct {
  uint64_t name; /* means something only to whoever writes the log */
  uint32_t arity, ordinal, occurrences;
  bool is_passed; /* it is written in an argument of a meta-predicate */
  uint32_t fork;  /* the number of the control structure whose branch it starts, or 0 */
} unit_goal;

typedef struct {
  uint32_t predicate; /* for a clause or goal, the unit of its predicate; else 0 */
  uint32_t clause;    /* its number */
  uint32_t level;     /* a log_count_level */
  uint32_t line;
  uint64_t definition; /* these three mean something only to whoever writes the log */
  uint64_t path;
  double modified;
  bool entry_is_call; /* each entry of this clause makes one call of its own predicate */
  bool exit_is_entry; /* it is a fact, whose entries are not counted apart */
  unit_goal goal;     /* zeroed unless it is a goal, which has the other facts of its clause */
} unit_facts;

/* Counts are read from one of two starting points. */
typedef enum { SINCE_RESET, SINCE_RUN_OPENED, BASELINES } baseline;

/* Gives the new unit's number, from 1, or 0 when memory is short or MAX_UNITS is reached. */
uint32_t units_add(const unit_facts *facts);

/* The same for a goal of the clause that was added last to its predicate. */
uint32_t units_add_goal(uint32_t clause, unit_goal goal);

/* From now on the predicate's calls are the entries of the clauses that it has so far. */
void units_call_by_entries(uint32_t predicate);

/* The predicate will miss calls. `reason` becomes its level, and its clauses are not visited. */
void units_withdraw(uint32_t predicate, uint32_t reason);

/* The predicate's code is no longer loaded. */
void units_retire(uint32_t predicate);

void units_start_from_now(baseline since);

/* False if there is no such unit. */
bool units_counts(uint32_t unit, baseline since, counts *result);

typedef void unit_visitor(const unit_facts *facts, const counts *counted, void *closure);

/* Visits each predicate that is loaded or has counted since `since`, and then its clauses, each
 * followed by its goals. */
void units_visit(baseline since, unit_visitor *visit, void *closure);

#endif
