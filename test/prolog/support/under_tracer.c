/* Runs a command while a child traces it, as a debugger would. */
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
  const pid_t traced = getpid();
  int seized[2];
  char nothing;
  (void)prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  if (count < 2 || pipe(seized) != 0)
    return 1;
  if (fork() == 0) {
    int status;
    ptrace(PTRACE_SEIZE, traced, NULL, NULL);
    close(seized[1]);
    while (waitpid(traced, &status, 0) == traced && WIFSTOPPED(status))
      ptrace(PTRACE_CONT, traced, NULL, (long)WSTOPSIG(status));
    return 0;
  }
  close(seized[1]);
  return read(seized[0], &nothing, 1) == 0 ? execvp(words[1], words + 1) : 1;
}
