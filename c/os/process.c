#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
  return is_found ? 0 : ENOEXEC;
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
