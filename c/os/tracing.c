#include "os/tracing.h"

#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/clock.h"

/* A thread that runs on another core stops sooner than this, and waking the caller would hold it
 * for half as long again. For one that only queues there, polling is a waste. */
#define STOPS_WITHIN (50 * MICROSECOND)

/* Waits for any thread, since one that calls exec() changes its id. WNOWAIT leaves a signal with
 * its thread: if the wait took it, it would be lost with a tracer that is killed. It polls
 * without yielding, since whoever got the core might keep it for milliseconds of the stop. */
static int await_change(int64_t polling, siginfo_t *change) {
  const int options = WEXITED | WSTOPPED | WNOWAIT | (int)__WALL;
  const int64_t patience = clock_now() + polling;
  for (change->si_pid = 0; change->si_pid == 0;)
    if (waitid(P_ALL, 0, change, options | (clock_now() < patience ? WNOHANG : 0)) != 0)
      return errno;
  return 0;
}

/* Tries it in a child, since a filter may kill the caller. No thread has the id 0, so the kernel's
 * own complaint shows that the call got through. */
bool tracing_is_allowed(void) {
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_DUMPABLE, 0UL);
    _exit(ptrace(PTRACE_SEIZE, 0, NULL, NULL) != 0 && errno == ESRCH ? 0 : 1);
  }
  int status = 0;
  if (child > 0)
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return status == 0; /* without a child, starting the tracer fails with the true cause */
}

int tracing_stop(pid_t tid, bool shares_core, stopped_thread *stopped) {
  if (ptrace(PTRACE_SEIZE, tid, NULL, NULL) != 0)
    return errno;
  ptrace(PTRACE_INTERRUPT, tid, NULL, NULL);
  siginfo_t change;
  const int error = await_change(shares_core ? 0 : STOPS_WITHIN, &change);
  if (error)
    return error;
  if (change.si_code != CLD_TRAPPED) {
    waitpid(change.si_pid, NULL, (int)__WALL); /* only then does its parent hear of its end */
    return ESRCH;
  }
  const bool is_event = change.si_status >> 8 != 0;
  *stopped = (stopped_thread){.tid = change.si_pid, .signal = is_event ? 0 : change.si_status};
  if (stopped->tid == tid)
    return 0;
  tracing_release(stopped);
  return ESRCH;
}

bool tracing_read_registers(const stopped_thread *stopped, traced_registers *registers) {
  struct iovec into = {registers, sizeof *registers};
  return ptrace(PTRACE_GETREGSET, stopped->tid, (long)NT_PRSTATUS, &into) == 0;
}

void tracing_release(const stopped_thread *stopped) {
  /* This fails only if the thread has been killed. */
  if (ptrace(PTRACE_DETACH, stopped->tid, NULL, (long)stopped->signal) != 0)
    waitpid(-1, NULL, (int)__WALL);
}

pid_t tracing_fork(void) {
  const pid_t parent = getpid();
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  const pid_t child = fork();
  if (child != 0) {
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return child;
  }
  setsid();
  /* Ignoring a signal drops it, if the terminal has sent it just before. */
  for (int number = 1; number <= SIGSYS; number++) {
    (void)signal(number, SIG_IGN);
    (void)signal(number, number == SIGPIPE ? SIG_IGN : SIG_DFL);
  }
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  prctl(PR_SET_PDEATHSIG, (unsigned long)SIGTERM);
  if (getppid() != parent)
    _exit(1);
  return 0;
}
