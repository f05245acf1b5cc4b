/* The task clocks of the threads that a timer and the ticker cannot serve.
 *
 * Their descriptors are in the ticker's own table, out of the program's reach. So any thread may
 * withdraw a clock, which makes the handler ignore it, but only the ticker opens and closes them.
 */
#ifndef TICKPROF_SCHEDULE_TASK_CLOCKS_H
#define TICKPROF_SCHEDULE_TASK_CLOCKS_H

#include "schedule/accounts.h"

/* Zeroed, it has none, and can open none. */
typedef struct {
  bool may_open;   /* the ticker is calling, and has a table of its own */
  bool is_refused; /* by the kernel */
  uint64_t open;   /* a bit for each descriptor */
} task_clocks;

/* Makes a clock that fires about every so many `periods` the thread's only one. False if it has
 * none. */
bool task_clocks_use(task_clocks *self, accounts *threads, uint32_t number, request_origin origin,
                     int64_t periods);

void task_clocks_withdraw(const task_clocks *self, sampler *shared, uint32_t thread);

/* For the ticker: closes those that were withdrawn, or whose thread has ended. */
void task_clocks_tidy(task_clocks *self, accounts *threads);

#endif
