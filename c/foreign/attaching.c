/* The foreign predicates that read another process. prolog/tickprof/attach/ uses them. */
#include <SWI-Prolog.h>
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "attach/tracer.h"
#include "capture/sampler.h"
#include "foreign/foreign.h"
#include "foreign/recording.h"
#include "os/clock.h"
#include "os/stand_in.h"
#include "vm/probe.h"

static foreign_t unify_refusal(term_t result, const subject *traced, subject_status status) {
  static const char *const names[] = {[SUBJECT_MISSING] = "no_process",
                                      [SUBJECT_NO_PROLOG] = "no_prolog",
                                      [SUBJECT_FORBIDDEN] = "forbidden",
                                      [SUBJECT_REPLACED] = "replaced",
                                      [SUBJECT_UNKNOWN_LAYOUT] = "layout"};
  if (status == SUBJECT_TRACED)
    return (foreign_t)PL_unify_term(result, PL_FUNCTOR_CHARS, "refused", 1, PL_FUNCTOR_CHARS,
                                    "traced_by", 1, NUMBER_ARG(traced->tracer));
  return (foreign_t)PL_unify_term(result, PL_FUNCTOR_CHARS, "refused", 1, PL_CHARS, names[status]);
}

/* '$tickprof_library'(+Process, -Result): Result is library(Path, Inode, Program), with the paths
 * of its libswipl and program as it sees them, or refused(Why). */
static foreign_t library_of(term_t process, term_t result) {
  int id;
  if (!PL_get_integer_ex(process, &id))
    return FALSE;
  subject traced;
  const subject_status status = subject_open(&traced, id);
  subject_close(&traced);
  char program[PATH_MAX];
  process_program(id, program);
  return status ? unify_refusal(result, &traced, status)
                : (foreign_t)PL_unify_term(result, PL_FUNCTOR_CHARS, "library", 3, PL_MBCHARS,
                                           traced.library.path, NUMBER_ARG(traced.library.inode),
                                           PL_MBCHARS, program);
}

/* '$tickprof_hold_root'(+Process, -Descriptor): its root stays open for as long as we run. Fails if
 * its files are ours. */
static foreign_t hold_root(term_t process, term_t descriptor) {
  int id;
  if (!PL_get_integer_ex(process, &id))
    return FALSE;
  const int root = process_hold_files(id).root;
  return root > 0 && PL_unify_integer(descriptor, root);
}

enum { MAX_WORDS = 16 };

static bool get_words(term_t words, char *texts[MAX_WORDS]) {
  const term_t list = PL_copy_term_ref(words);
  const term_t head = PL_new_term_ref();
  for (size_t i = 0; i < MAX_WORDS - 1 && PL_get_list(list, head, list); i++)
    if (!PL_get_chars(head, &texts[i], CVT_ATOM | CVT_STRING | CVT_EXCEPTION | REP_MB | BUF_STACK))
      return false;
  return PL_get_nil_ex(list);
}

/* '$tickprof_stand_in'(+Process, +Words, +Environment, +File, -Result): runs a command as
 * os/stand_in.h says, with this shared object as descriptor 3 and File as 4. Result is
 * output(Bytes), `failed` or `shut_out`. */
static foreign_t run_stand_in(term_t process, term_t words, term_t variables, term_t file,
                              term_t result) {
  static char printed[sizeof(vm_blueprint) + 64];
  char *arguments[MAX_WORDS] = {0};
  char *environment[MAX_WORDS] = {0};
  char *path;
  int id;
  Dl_info own;
  if (!PL_get_integer_ex(process, &id) || !get_words(words, arguments) ||
      !get_words(variables, environment) ||
      !PL_get_chars(file, &path, CVT_ATOM | CVT_EXCEPTION | REP_MB | BUF_STACK) ||
      !dladdr(printed, &own))
    return FALSE;
  size_t size = sizeof printed;
  const stand_in_status status =
      stand_in_run(&(stand_in){id, arguments, environment, {own.dli_fname, path}}, printed, &size);
  if (status != STAND_IN_DONE)
    return (foreign_t)PL_unify_atom_chars(result,
                                          status == STAND_IN_FAILED ? "failed" : "shut_out");
  return (foreign_t)PL_unify_term(result, PL_FUNCTOR_CHARS, "output", 1, PL_NCHARS, size, printed);
}

/* '$tickprof_probe_signals': its result shows from the next call on. */
static foreign_t probe_signals(void) {
  if (is_layout_known())
    vm_probe_signals();
  return TRUE;
}

/* '$tickprof_blueprint'(-Library, -Bytes): this process's libswipl as library(Path, Inode), and its
 * blueprint as a string.
 */
static foreign_t own_blueprint(term_t file, term_t bytes) {
  static vm_blueprint blueprint;
  mapped_file library;
  if (!is_layout_known() || process_find_file(getpid(), VM_LIBRARY_NAME, &library) != 0)
    return FALSE;
  vm_blueprint_make(vm_own_target(), library.base, PL_version_info(PL_VERSION_SYSTEM), &blueprint);
  return PL_unify_term(file, PL_FUNCTOR_CHARS, "library", 2, PL_MBCHARS, library.path,
                       NUMBER_ARG(library.inode)) &&
         PL_unify_chars(bytes, PL_STRING, sizeof blueprint, (const char *)&blueprint);
}

static bool get_blueprint(term_t bytes, vm_blueprint *blueprint) {
  char *text;
  size_t length;
  if (!PL_get_nchars(bytes, &length, &text, CVT_STRING | CVT_EXCEPTION))
    return false;
  if (length != sizeof *blueprint)
    return PL_domain_error("blueprint", bytes);
  memcpy(blueprint, text, length);
  return true;
}

static bool get_named_threads(subject *traced, term_t names, pid_t tids[MAX_THREADS],
                              size_t *count) {
  const term_t list = PL_copy_term_ref(names);
  const term_t head = PL_new_term_ref();
  for (*count = 0; *count < MAX_THREADS && PL_get_list(list, head, list); ++*count) {
    char *name;
    if (!PL_get_chars(head, &name, CVT_ATOMIC | CVT_EXCEPTION | REP_UTF8))
      return false;
    tids[*count] = subject_thread_named(traced, name);
    if (!tids[*count])
      return PL_existence_error("thread", head);
  }
  return PL_get_nil(list) || PL_representation_error("threads");
}

/* sampling(Clock, Microseconds, Seconds, ThreadNames) */
static foreign_t start_tracer(subject *traced, tracer_options *options, term_t sampling,
                              term_t result) {
  const term_t part = PL_new_term_ref();
  pid_t tids[MAX_THREADS];
  uint32_t clock;
  double seconds;
  if (!PL_get_arg(1, sampling, part) || !get_uint32(part, &clock) ||
      !PL_get_arg(2, sampling, part) || !get_uint32(part, &options->period) ||
      !PL_get_arg(3, sampling, part) || !PL_get_float_ex(part, &seconds) ||
      !PL_get_arg(4, sampling, part) || !get_named_threads(traced, part, tids, &options->tid_count))
    return FALSE;
  tracer_options whole = *options;
  whole.tids = tids;
  whole.header.clock = (log_clock)clock;
  whole.duration = (int64_t)((seconds < 1e9 ? seconds : 1e9) * (double)SECOND);
  char path[PATH_MAX];
  pid_t tracer;
  const int error = tracer_start(traced, &whole, &tracer, path);
  return error ? unify_log_error(result, error)
               : (foreign_t)PL_unify_term(result, PL_FUNCTOR_CHARS, "tracer", 2, NUMBER_ARG(tracer),
                                          PL_MBCHARS, path);
}

/* '$tickprof_trace'(+Process, +Blueprint, +Log, +Sampling, -Result): Result is tracer(Id, File),
 * refused(Why), or error(Cause, Message) if the log cannot be created. */
static foreign_t trace(term_t process, term_t bytes, term_t log, term_t sampling, term_t result) {
  static vm_blueprint blueprint;
  tracer_options options = {.header = {.flags = LOG_FLAG_LAST_CALL, .script = {"", 0}}};
  int id;
  if (!PL_get_integer_ex(process, &id) || !get_blueprint(bytes, &blueprint) ||
      !get_log_options(log, &options.log))
    return FALSE;
  options.header.prolog_version = blueprint.version;
  subject traced;
  subject_status status = subject_open(&traced, id);
  if (status == SUBJECT_OK)
    status = subject_apply(&traced, &blueprint);
  const foreign_t unified = status ? unify_refusal(result, &traced, status)
                                   : start_tracer(&traced, &options, sampling, result);
  subject_close(&traced);
  return unified;
}

/* '$tickprof_tracer_has_ended'(+Id, +Tell): with Tell `true`, first tells it to end. */
static foreign_t tracer_has_ended(term_t tracer, term_t tell) {
  int id;
  int tells;
  if (!PL_get_integer_ex(tracer, &id) || !PL_get_bool_ex(tell, &tells))
    return FALSE;
  const bool has_ended = waitpid(id, NULL, WNOHANG) != 0;
  if (tells && !has_ended)
    kill(id, SIGTERM);
  return has_ended;
}

void install_attaching(void) {
  DEFINE_FOREIGN("$tickprof_library", 2, library_of);
  DEFINE_FOREIGN("$tickprof_hold_root", 2, hold_root);
  DEFINE_FOREIGN("$tickprof_stand_in", 5, run_stand_in);
  DEFINE_FOREIGN("$tickprof_probe_signals", 0, probe_signals);
  DEFINE_FOREIGN("$tickprof_blueprint", 2, own_blueprint);
  DEFINE_FOREIGN("$tickprof_trace", 5, trace);
  DEFINE_FOREIGN("$tickprof_tracer_has_ended", 2, tracer_has_ended);
}
