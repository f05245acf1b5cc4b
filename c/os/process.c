#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void read_link(pid_t process, const char *entry, char target[PATH_MAX]) {
  char link[48];
  (void)snprintf(link, sizeof link, "/proc/%d/%s", process, entry);
  const ssize_t length = readlink(link, target, PATH_MAX - 1);
  target[length < 0 ? 0 : length] = '\0';
}

/* The kernel's paths begin with that of the process's root, if it has called chroot(). */
static void strip_root(pid_t process, char *path) {
  char root[PATH_MAX];
  read_link(process, "root", root);
  const size_t length = strlen(root);
  if (length > 1 && strncmp(path, root, length) == 0 && path[length] == '/')
    memmove(path, path + length, strlen(path + length) + 1);
}

static uint64_t inode_of(const char *line) {
  for (int field = 0; line && field < 4; field++)
    line = strchr(line + 1, ' ');
  return line ? strtoull(line, NULL, 10) : 0;
}

static bool read_mapping(char *line, const char *prefix, mapped_file *found) {
  static const char deleted[] = " (deleted)";
  line[strcspn(line, "\n")] = '\0';
  char *const path = strchr(line, '/');
  if (!path || strncmp(strrchr(path, '/') + 1, prefix, strlen(prefix)) != 0)
    return false;
  const size_t length = strlen(path);
  found->deleted =
      length > strlen(deleted) && strcmp(path + length - strlen(deleted), deleted) == 0;
  if (found->deleted)
    path[length - strlen(deleted)] = '\0';
  found->inode = inode_of(line);
  found->base = strtoull(line, NULL, 16);
  (void)snprintf(found->path, sizeof found->path, "%s", path);
  return true;
}

int process_find_file(pid_t process, const char *prefix, mapped_file *found) {
  char line[PATH_MAX + 128];
  (void)snprintf(line, sizeof line, "/proc/%d/maps", process);
  FILE *const maps = fopen(line, "re");
  if (!maps)
    return errno;
  bool is_found = false;
  while (!is_found && fgets(line, sizeof line, maps))
    is_found = read_mapping(line, prefix, found);
  (void)fclose(maps);
  if (is_found)
    strip_root(process, found->path);
  return is_found ? 0 : ENOEXEC;
}

void process_program(pid_t process, char path[PATH_MAX]) {
  read_link(process, "exe", path);
  strip_root(process, path);
}

bool process_runs_program(pid_t process, const char *prefix) {
  char path[PATH_MAX];
  read_link(process, "exe", path);
  const char *const slash = strrchr(path, '/');
  return slash && strncmp(slash + 1, prefix, strlen(prefix)) == 0;
}

int process_open(pid_t process) {
  char path[32];
  (void)snprintf(path, sizeof path, "/proc/%d", process);
  return open(path, O_PATH | O_CLOEXEC);
}

/* A kernel without some kind of namespace has no entry for it. */
bool process_shares(int directory, const char *entry) {
  char path[48];
  struct stat ours;
  struct stat theirs;
  (void)snprintf(path, sizeof path, "/proc/self/%s", entry);
  if (stat(path, &ours) != 0)
    return errno == ENOENT;
  return fstatat(directory, entry, &theirs, 0) == 0 && ours.st_dev == theirs.st_dev &&
         ours.st_ino == theirs.st_ino;
}

bool process_shares_files(int directory) {
  return process_shares(directory, "ns/mnt") && process_shares(directory, "root");
}

process_files process_hold_files(pid_t process) {
  process_files files = {0};
  const int directory = process_open(process);
  if (!process_shares_files(directory))
    files = (process_files){openat(directory, "root", O_PATH | O_CLOEXEC),
                            openat(directory, "ns/mnt", O_RDONLY | O_CLOEXEC)};
  close(directory);
  return files;
}

void process_release_files(process_files files) {
  if (files.root > 0)
    close(files.root);
  if (files.mounts > 0)
    close(files.mounts);
}

int process_find_under(int root, const char *path) {
  struct open_how how = {.flags = O_PATH | O_CLOEXEC,
                         .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
  return (int)syscall(SYS_openat2, root, path, &how, sizeof how);
}

int process_open_memory(pid_t process) {
  char path[32];
  (void)snprintf(path, sizeof path, "/proc/%d/mem", process);
  return open(path, O_RDONLY | O_CLOEXEC);
}

bool process_memory_lives(int memory, os_address mapped) {
  char byte;
  return pread(memory, &byte, 1, (off_t)mapped) == 1;
}
