#include "os/stand_in.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/process.h"

enum {
  DESCRIPTORS = 3 + STAND_IN_FILES,
  MAX_GROUPS = 1024,
  MAX_OUTPUT = 1 << 20,
  EXIT_SHUT_OUT = 125,
  ZIP_TAIL = 65535 + 22, /* the last record of an archive, with the longest comment */
};

typedef struct {
  uid_t user;
  gid_t group;
  gid_t groups[MAX_GROUPS];
  size_t group_count;
} identity;

/* The numbers of one line of a status file. More than MAX_GROUPS if they do not fit. */
static size_t numbers_of(const char *status, const char *key, gid_t numbers[MAX_GROUPS]) {
  const char *next = strstr(status, key);
  if (!next)
    return MAX_GROUPS + 1;
  next += strlen(key);
  for (size_t count = 0; count < MAX_GROUPS; count++) {
    next += strspn(next, " \t");
    if (*next == '\n')
      return count;
    char *end;
    numbers[count] = (gid_t)strtoul(next, &end, 10);
    next = end;
  }
  return MAX_GROUPS + 1;
}

/* Takes the effective ids. */
static bool read_identity(int directory, identity *who) {
  char status[16384] = {0};
  const int file = openat(directory, "status", O_RDONLY | O_CLOEXEC);
  if (read(file, status, sizeof status - 1) <= 0 || numbers_of(status, "\nUid:", who->groups) != 4)
    return false;
  who->user = who->groups[1];
  if (numbers_of(status, "\nGid:", who->groups) != 4)
    return false;
  who->group = who->groups[1];
  who->group_count = numbers_of(status, "\nGroups:", who->groups);
  return who->group_count <= MAX_GROUPS;
}

/* Without the right to set groups, ours will do if they are among the other's. */
static bool take_groups(const identity *who) {
  if (setgroups(who->group_count, who->groups) == 0)
    return true;
  gid_t own[MAX_GROUPS];
  const int count = getgroups(MAX_GROUPS, own);
  for (int i = 0; i < count; i++) {
    bool is_shared = own[i] == who->group;
    for (size_t j = 0; j < who->group_count; j++)
      is_shared = is_shared || own[i] == who->groups[j];
    if (!is_shared)
      return false;
  }
  return count >= 0;
}

/* Keeps the capabilities, which joining takes. */
static bool become(const identity *who) {
  (void)prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP);
  return take_groups(who) && setresgid(who->group, who->group, who->group) == 0 &&
         setresuid(who->user, who->user, who->user) == 0;
}

static const char *const namespaces[] = {"ns/cgroup", "ns/ipc", "ns/uts", "ns/net",
                                         "ns/pid",    "ns/mnt", "ns/user"};
enum { NAMESPACES = sizeof namespaces / sizeof *namespaces };

/* Each is -1 if it is ours too. */
static bool open_namespaces(int directory, int opened[NAMESPACES]) {
  for (size_t i = 0; i < NAMESPACES; i++) {
    const bool is_shared = process_shares(directory, namespaces[i]);
    opened[i] = is_shared ? -1 : openat(directory, namespaces[i], O_RDONLY | O_CLOEXEC);
    if (!is_shared && opened[i] < 0)
      return false;
  }
  return true;
}

/* Some can be joined only before the user namespace, and some only after it. */
static bool join(int opened[NAMESPACES]) {
  for (size_t i = 0; i < NAMESPACES; i++)
    if (opened[i] >= 0 && setns(opened[i], 0) == 0)
      opened[i] = -1;
  for (size_t i = 0; i < NAMESPACES; i++)
    if (opened[i] >= 0 && setns(opened[i], 0) != 0)
      return false;
  return true;
}

static bool drop_privileges(void) {
  struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_capset, &header, none) == 0 &&
         prctl(PR_SET_DUMPABLE, 0) == 0 &&
         setrlimit(RLIMIT_FSIZE, &(struct rlimit){MAX_OUTPUT, MAX_OUTPUT}) == 0 &&
         setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0;
}

static bool enter(pid_t process) {
  identity who;
  int opened[NAMESPACES];
  const int directory = process_open(process);
  const bool is_here = process_shares_files(directory);
  const int root = openat(directory, "root", O_PATH | O_CLOEXEC);
  return read_identity(directory, &who) && open_namespaces(directory, opened) && become(&who) &&
         prctl(PR_SET_DUMPABLE, 0) == 0 && join(opened) && fchdir(root) == 0 &&
         (is_here || chroot(".") == 0) && drop_privileges();
}

/* Nothing else of ours stays open. */
static bool keep_only(const int descriptors[DESCRIPTORS]) {
  int moved[DESCRIPTORS];
  for (int i = 0; i < DESCRIPTORS; i++)
    moved[i] = fcntl(descriptors[i], F_DUPFD, DESCRIPTORS);
  for (int i = 0; i < DESCRIPTORS; i++)
    if (dup2(moved[i], i) != i)
      return false;
  return syscall(SYS_close_range, DESCRIPTORS, ~0U, 0) == 0;
}

static bool is_plain_program(const char *path) {
  static char tail[ZIP_TAIL];
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return false;
  const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  const ssize_t length =
      pread(file, tail, ZIP_TAIL, status.st_size > ZIP_TAIL ? status.st_size - ZIP_TAIL : 0);
  return length > 0 && !memmem(tail, (size_t)length, "PK\5\6", 4);
}

/* It forks again, since only children get into a namespace of process ids. */
static int supervise(const stand_in *task, const int descriptors[DESCRIPTORS]) {
  if (setsid() < 0 || !enter(task->process) || !keep_only(descriptors))
    return EXIT_SHUT_OUT;
  const pid_t child = fork();
  if (child == 0) {
    sigset_t none;
    sigemptyset(&none);
    (void)signal(SIGALRM, SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    alarm(STAND_IN_SECONDS);
    if (is_plain_program(task->arguments[0]))
      execve(task->arguments[0], task->arguments, task->environment);
    _exit(1);
  }
  int status;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0 ? 0 : 1;
}

/* Its group is killed before it is reaped, while that id cannot be another's. */
static stand_in_status await(pid_t child) {
  const struct timespec pause = clock_timespec(2000 * MICROSECOND);
  const int64_t deadline = clock_now() + (STAND_IN_SECONDS + 1) * SECOND;
  siginfo_t ended = {0};
  while (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && !ended.si_pid &&
         clock_now() < deadline)
    nanosleep(&pause, NULL);
  kill(-child, SIGKILL);
  int status;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child || !WIFEXITED(status))
    return STAND_IN_FAILED;
  if (WEXITSTATUS(status) == EXIT_SHUT_OUT)
    return STAND_IN_SHUT_OUT;
  return WEXITSTATUS(status) == 0 ? STAND_IN_DONE : STAND_IN_FAILED;
}

/* A file in memory, which any user may open through its descriptor. Empty without a path. */
static int copy_of(const char *path) {
  const int copy = memfd_create("tickprof", MFD_CLOEXEC);
  const int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (file >= 0) {
    while (sendfile(copy, file, NULL, MAX_OUTPUT) > 0)
      ;
    close(file);
  }
  return copy;
}

stand_in_status stand_in_run(const stand_in *task, char *output, size_t *size) {
  int descriptors[DESCRIPTORS];
  for (int i = 0; i < DESCRIPTORS; i++)
    descriptors[i] = copy_of(i < 3 ? NULL : task->files[i - 3]);
  const pid_t child = fork();
  if (child == 0)
    _exit(supervise(task, descriptors));
  const stand_in_status status = child < 0 ? STAND_IN_FAILED : await(child);
  const ssize_t length = pread(descriptors[STDOUT_FILENO], output, *size, 0);
  *size = length < 0 ? 0 : (size_t)length;
  for (int i = 0; i < DESCRIPTORS; i++)
    close(descriptors[i]);
  return status;
}
