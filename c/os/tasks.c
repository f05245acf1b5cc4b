#include "os/tasks.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/clock.h"

int tasks_open(pid_t process) {
  char path[32];
  (void)snprintf(path, sizeof path, "/proc/%d/task", process);
  return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

size_t tasks_count(int tasks) {
  struct stat directory;
  /* A directory has two links of its own, and one from each directory in it. */
  return fstat(tasks, &directory) == 0 ? directory.st_nlink - 2 : 0;
}

/* Where the table of descriptors is the program's, that may have taken the number meanwhile. */
static void close_in_proc(int file) {
  struct statfs system;
  if (fstatfs(file, &system) == 0 && system.f_type == PROC_SUPER_MAGIC)
    close(file);
}

/* Not by readdir(), which allocates. */
static bool visit_numbers(int tasks, const char *directory, task_visitor *visit, void *closure) {
  const int listing = openat(tasks, directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  _Alignas(struct dirent64) char entries[4096];
  bool goes_on = listing >= 0;
  for (long length;
       goes_on && (length = syscall(SYS_getdents64, listing, entries, sizeof entries)) > 0;)
    for (long at = 0; goes_on && at < length;) {
      const struct dirent64 *const entry = (const void *)&entries[at];
      goes_on = entry->d_name[0] == '.' || visit(closure, (pid_t)strtol(entry->d_name, NULL, 10));
      at += entry->d_reclen;
    }
  if (listing >= 0)
    close_in_proc(listing);
  return goes_on;
}

bool tasks_visit(int tasks, task_visitor *visit, void *closure) {
  return visit_numbers(tasks, ".", visit, closure);
}

/* `text` is left empty if the file cannot be read. */
static void read_task_file(int tasks, pid_t tid, const char *name, char *text, size_t capacity) {
  (void)snprintf(text, capacity, "%d/%s", tid, name);
  const int file = openat(tasks, text, O_RDONLY | O_CLOEXEC);
  const ssize_t length = file < 0 ? 0 : pread(file, text, capacity - 1, 0);
  if (file >= 0)
    close_in_proc(file);
  text[length > 0 ? length : 0] = '\0';
}

int64_t task_time_queued(int tasks, pid_t tid) {
  char text[96];
  read_task_file(tasks, tid, "schedstat", text, sizeof text);
  const char *const second = strchr(text, ' ');
  return second ? strtoll(second, NULL, 10) : 0;
}

/* The file has the call's number and its arguments: the address, the operation and the value. */
os_address task_awaited_mutex(int tasks, pid_t tid) {
  enum { CONTENDED = 2 }; /* the value of a mutex that has waiters */
  char text[256];
  read_task_file(tasks, tid, "syscall", text, sizeof text);
  char *field;
  const bool is_futex = strtol(text, &field, 10) == SYS_futex && field != text;
  const os_address address = strtoull(field, &field, 16);
  const uint64_t operation = strtoull(field, &field, 16) & (uint32_t)FUTEX_CMD_MASK;
  return is_futex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) &&
                 strtoull(field, NULL, 16) == CONTENDED
             ? address
             : 0;
}

/* The space before a later field, or NULL. */
static char *skip_fields(char *field, int count) {
  for (int i = 0; field && i < count; i++)
    field = strchr(field + 1, ' ');
  return field;
}

/* The thread's name, in parentheses, may hold any character. */
task_stat task_stat_of(int tasks, pid_t tid) {
  enum { FIELDS_TO_USER_TIME = 12, FIELDS_ON_TO_CORE = 25 };
  char text[512];
  read_task_file(tasks, tid, "stat", text, sizeof text);
  char *const name_end = strrchr(text, ')');
  char *field = skip_fields(name_end, FIELDS_TO_USER_TIME);
  if (!field)
    return (task_stat){0};
  const char *const core = skip_fields(field, FIELDS_ON_TO_CORE);
  const int64_t tick = SECOND / sysconf(_SC_CLK_TCK);
  const int64_t user = strtoll(field, &field, 10);
  return (task_stat){true, name_end[2] == 'R', user * tick, strtoll(field, NULL, 10) * tick,
                     core ? (int)strtol(core, NULL, 10) : -1};
}

int64_t task_clock_read(int tasks, pid_t tid, clock_kind kind) {
  if (kind == CLOCK_KIND_CPU) {
    char text[96];
    read_task_file(tasks, tid, "schedstat", text, sizeof text);
    return text[0] ? strtoll(text, NULL, 10) : -1;
  }
  const task_stat times = task_stat_of(tasks, tid);
  return times.exists ? times.user + (kind == CLOCK_KIND_TICKS ? times.system : 0) : -1;
}

static uint64_t status_number(const char *text, const char *field, int base) {
  const char *const found = strstr(text, field);
  return found ? strtoull(found + strlen(field), NULL, base) : 0;
}

task_status task_status_of(int tasks, pid_t tid) {
  char text[8192];
  read_task_file(tasks, tid, "status", text, sizeof text);
  return (task_status){
      .runnable = strstr(text, "\nState:\tR") != NULL,
      .blocked = status_number(text, "\nSigBlk:", 16),
      .waits = status_number(text, "\nvoluntary_ctxt_switches:", 10),
      .preemptions = status_number(text, "\nnonvoluntary_ctxt_switches:", 10),
      .tracer = (pid_t)status_number(text, "\nTracerPid:", 10),
  };
}

static bool count_entry(void *count, pid_t number) {
  (void)number;
  ++*(uint64_t *)count;
  return true;
}

process_footprint tasks_footprint(pid_t process) {
  process_footprint found = {0};
  const int tasks = tasks_open(process);
  if (tasks < 0)
    return found;
  char text[160];
  read_task_file(tasks, process, "statm", text, sizeof text);
  const char *const second = strchr(text, ' ');
  found.resident = second ? strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
  (void)snprintf(text, sizeof text, "%d/fd", process);
  visit_numbers(tasks, text, count_entry, &found.descriptors);
  close_in_proc(tasks);
  return found;
}

os_address task_robust_list(pid_t tid) {
  void *head = NULL;
  size_t size;
  return syscall(SYS_get_robust_list, tid, &head, &size) == 0 ? os_address_of(head) : 0;
}
