/* What the kernel says about another process. */
#ifndef TICKPROF_OS_PROCESS_H
#define TICKPROF_OS_PROCESS_H

#include <limits.h>

#include "os/memory.h"

typedef struct {
  os_address base;
  char path[PATH_MAX]; /* as that process sees it */
  uint64_t inode;
  bool deleted;
} mapped_file;

/* Finds the first mapped file whose name begins with `prefix`. Returns 0, ENOEXEC if there is none,
 * or another error number. */
int process_find_file(pid_t process, const char *prefix, mapped_file *found);

/* The path of its program as it sees it; empty if that cannot be told. */
void process_program(pid_t process, char path[PATH_MAX]);

/* True if the name of its program's file begins with `prefix`. */
bool process_runs_program(pid_t process, const char *prefix);

/* Its directory in /proc, or -1. */
int process_open(pid_t process);

/* True if this entry of that directory, such as "ns/net", is the same as ours. */
bool process_shares(int directory, const char *entry);

/* True if it has our root and our mounts. */
bool process_shares_files(int directory);

/* Keeps a process's files within reach, also after its end. Both are 0 if they are ours. */
typedef struct {
  int root, mounts;
} process_files;

process_files process_hold_files(pid_t process);
void process_release_files(process_files files);

/* A descriptor that only names the file. Neither a link nor `..` leads out of the root. */
int process_find_under(int root, const char *path);

/* Opens the process's memory, which takes the right to trace it. -1 with errno set on failure. */
int process_open_memory(pid_t process);

/* False once the process has ended or called exec(), even if another has got its id. */
bool process_memory_lives(int memory, os_address mapped);

#endif
