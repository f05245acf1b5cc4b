/* What the kernel says about a process's threads. Not for signal handlers. */
#ifndef TICKPROF_OS_TASKS_H
#define TICKPROF_OS_TASKS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "os/clock.h"
#include "os/memory.h"

#define TASKS_DIRECTORY "/proc/self/task"

/* A descriptor of the same directory of any process, or -1 with errno set. The functions below find
 * no thread in -1. */
int tasks_open(pid_t process);

/* How many threads there are. Much cheaper than listing them. */
size_t tasks_count(int tasks);

typedef bool task_visitor(void *closure, pid_t tid);

/* Visits each thread until `visit` is false. False if it was, or if they cannot be listed. */
bool tasks_visit(int tasks, task_visitor *visit, void *closure);

typedef struct {
  bool runnable;
  uint64_t blocked; /* its signals, the first in bit 0 */
  uint64_t waits, preemptions;
  pid_t tracer;
} task_status;

task_status task_status_of(int tasks, pid_t tid);

/* Less than the status, and quicker. Times are nanoseconds, in whole ticks. */
typedef struct {
  bool exists, runnable;
  int64_t user, system;
  int core; /* on which it runs, queues or last ran */
} task_stat;

task_stat task_stat_of(int tasks, pid_t tid);

/* A clock of another process's thread, or -1 if that has ended. While it runs, the reading is that
 * of the kernel's last tick. */
int64_t task_clock_read(int tasks, pid_t tid, clock_kind kind);

/* The nanoseconds for which the thread has queued for a core, up to the last time that it got one.
 * 0 on a kernel that does not count them. */
int64_t task_time_queued(int tasks, pid_t tid);

/* The futex on which the thread sleeps while another has its mutex, or 0. Only a process that may
 * trace the thread is told. */
os_address task_awaited_mutex(int tasks, pid_t tid);

typedef struct {
  uint64_t resident;    /* bytes */
  uint64_t descriptors; /* in the table of its first thread */
} process_footprint;

/* What cannot be read is 0. */
process_footprint tasks_footprint(pid_t process);

/* An address in a thread's control block, or 0 until the thread has started. */
os_address task_robust_list(pid_t tid);

#endif
