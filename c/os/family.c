#include "os/family.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/process.h"

/* The fields of /proc/PID/stat, numbered as in proc(5). */
enum { STATE = 3, PARENT, USER = 14, SYSTEM, CHILDREN_USER, CHILDREN_SYSTEM };

family_facts family_facts_of(pid_t process) {
  char text[512];
  (void)snprintf(text, sizeof text, "/proc/%d/stat", process);
  const int file = open(text, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return (family_facts){0};
  const ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  text[length > 0 ? length : 0] = '\0';
  char *next = strrchr(text, ')');
  if (!next || strlen(next) < sizeof ") S")
    return (family_facts){0};
  next += strlen(") S");
  int64_t fields[CHILDREN_SYSTEM + 1];
  for (int field = PARENT; field <= CHILDREN_SYSTEM; field++)
    fields[field] = strtoll(next, &next, 10);
  const int64_t tick = SECOND / sysconf(_SC_CLK_TCK);
  return (family_facts){(pid_t)fields[PARENT], (fields[USER] + fields[SYSTEM]) * tick,
                        (fields[CHILDREN_USER] + fields[CHILDREN_SYSTEM]) * tick};
}

static const int forwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
enum { FORWARDED = sizeof forwarded / sizeof *forwarded };
static volatile sig_atomic_t heir;

/* What the terminal sends has reached the child too. But a hang-up goes to the leader alone. */
static void forward(int number, siginfo_t *info, void *context) {
  (void)context;
  const int error = errno;
  const bool has_it = info->si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
  if (!has_it && info->si_pid != heir)
    kill(heir, number);
  errno = error;
}

pid_t family_fork(void) {
  const pid_t parent = getpid();
  prctl(PR_SET_CHILD_SUBREAPER, 1UL);
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PTRACER, (unsigned long)parent);
    prctl(PR_SET_PDEATHSIG, (unsigned long)SIGKILL);
    if (getppid() != parent)
      _exit(1);
  } else if (child > 0) {
    heir = child;
    const struct sigaction action = {.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (int i = 0; i < FORWARDED; i++)
      sigaction(forwarded[i], &action, NULL);
  }
  return child;
}

void family_stop_forwarding(void) {
  for (int i = 0; i < FORWARDED; i++)
    (void)signal(forwarded[i], SIG_DFL);
}

bool family_child_may_trace(pid_t process) {
  const pid_t child = fork();
  if (child == 0)
    _exit(process_open_memory(process) < 0 && (errno == EACCES || errno == EPERM));
  int status;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

void family_die_by(int number) {
  prctl(PR_SET_DUMPABLE, 0UL);
  (void)signal(number, SIG_DFL);
  (void)raise(number);
}
