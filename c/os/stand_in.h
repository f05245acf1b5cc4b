/* Runs a program in another process's stead: in its namespaces, under its root, as its user, and
 * with no capabilities. The program is not trusted. */
#ifndef TICKPROF_OS_STAND_IN_H
#define TICKPROF_OS_STAND_IN_H

#include <sys/types.h>

enum { STAND_IN_FILES = 2, STAND_IN_SECONDS = 10 };

typedef enum { STAND_IN_DONE, STAND_IN_FAILED, STAND_IN_SHUT_OUT } stand_in_status;

typedef struct {
  pid_t process;
  char *const *arguments; /* the first is the program's path under that root */
  char *const *environment;
  const char *files[STAND_IN_FILES]; /* ours; it gets copies, as descriptors 3 and up */
} stand_in;

/* Gives the first `*size` bytes of its output, and sets their number. A program that carries a ZIP
 * archive, as a stand-alone saved state does, fails without being run. */
stand_in_status stand_in_run(const stand_in *task, char *output, size_t *size);

#endif
