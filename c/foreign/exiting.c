/* The foreign predicates with which `tickprof run` has a say in how its process ends. */
#include <SWI-Prolog.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "foreign/foreign.h"

static char last_words[2 * PATH_MAX];
static atomic_size_t last_words_length;
static pid_t speaker;

/* '$tickprof_last_words'(+Text): what to print if a signal or a crash ends the process. */
static foreign_t set_last_words(term_t text) {
  char *bytes;
  size_t length;
  if (!PL_get_nchars(text, &length, &bytes, CVT_STRING | CVT_EXCEPTION | REP_UTF8))
    return FALSE;
  if (length > sizeof last_words)
    return (foreign_t)PL_representation_error("max_path_length");
  last_words_length = 0;
  memcpy(last_words, bytes, length);
  speaker = getpid();
  last_words_length = length;
  return TRUE;
}

/* Prolog runs this inside its handler of the fatal signal. */
static int say_last_words(int status, void *closure) {
  (void)status;
  (void)closure;
  const size_t length = atomic_exchange(&last_words_length, 0);
  return length > 0 && speaker == getpid() && write(STDERR_FILENO, last_words, length) < 0 ? -1 : 0;
}

/* glibc goes on with the remaining handlers, and keeps the later status. */
static void replace_success(int status, void *closure) {
  (void)closure;
  if (status == EXIT_SUCCESS)
    exit(EXIT_FAILURE);
}

/* '$tickprof_exit_as_failure': turns a status of 0 into 1. A halt hook cannot call halt/1 again. */
static foreign_t exit_as_failure(void) {
  return on_exit(replace_success, NULL) == 0;
}

void install_exiting(void) {
  DEFINE_FOREIGN("$tickprof_last_words", 1, set_last_words);
  DEFINE_FOREIGN("$tickprof_exit_as_failure", 0, exit_as_failure);
  PL_exit_hook(say_last_words, NULL);
}
