/* Stops one thread of another process for a moment. A thread is traced only from tracing_stop() to
 * tracing_release(), and if the caller dies in between, the kernel releases it. The caller must
 * have no children. */
#ifndef TICKPROF_OS_TRACING_H
#define TICKPROF_OS_TRACING_H

#include "os/registers.h"

typedef struct {
  pid_t tid;
  int signal; /* that it was about to receive, or 0 */
} stopped_thread;

/* False if a system-call filter denies ptrace(), or the kernel lacks it. */
bool tracing_is_allowed(void);

/* Returns 0 or an error number. After EINTR the thread may still stop, so the caller must exit.
 * A thread that `shares_core` with the caller cannot stop until the caller sleeps. */
int tracing_stop(pid_t tid, bool shares_core, stopped_thread *stopped);

/* False if the thread has been killed. This waits until it has left its core, which takes a few
 * microseconds more than stopping. */
bool tracing_read_registers(const stopped_thread *stopped, traced_registers *registers);

void tracing_release(const stopped_thread *stopped);

/* Forks a process that no terminal's signal reaches, with default handlers and no standard input
 * or output. It gets SIGTERM when its parent dies. */
pid_t tracing_fork(void);

#endif
