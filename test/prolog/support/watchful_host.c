/* Preloaded into a program, this reports each sign of a child process on standard error. It also
 * allows core files, so that a test can see one. */
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void report(void) {
  static const char text[] = "noticed a child\n";
  if (write(STDERR_FILENO, text, sizeof text - 1) < 0)
    _exit(1);
}

static void on_sigchld(int number) {
  (void)number;
  report();
}

__attribute__((constructor)) static void watch(void) {
  struct rlimit core;
  getrlimit(RLIMIT_CORE, &core);
  core.rlim_cur = core.rlim_max;
  setrlimit(RLIMIT_CORE, &core);
  pthread_atfork(report, report, report);
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = on_sigchld}, NULL);
}

__attribute__((destructor)) static void look_for_zombies(void) {
  if (waitpid(-1, NULL, WNOHANG | __WALL) >= 0)
    report();
}
