/* The foreign predicates behind recording. prolog/tickprof/record/recording.pl checks the user's
 * options; these only convert them. */
#include "foreign/recording.h"

#include <SWI-Prolog.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/utsname.h>

#include "capture/sampler.h"
#include "foreign/foreign.h"
#include "os/clock.h"
#include "os/signals.h"
#include "run/run.h"
#include "vm/inferences.h"
#include "vm/probe.h"

/* '$tickprof_kernel_tick'(-Microseconds) */
static foreign_t kernel_tick(term_t period) {
  return (foreign_t)PL_unify_int64(period, clock_kernel_tick() / MICROSECOND);
}

static bool get_tids(term_t threads, pid_t tids[MAX_THREADS], size_t *count) {
  const term_t list = PL_copy_term_ref(threads);
  const term_t head = PL_new_term_ref();
  *count = 0;
  while (*count < MAX_THREADS && PL_get_list(list, head, list))
    if (!PL_get_integer_ex(head, &tids[(*count)++]))
      return false;
  return PL_get_nil(list) || PL_representation_error("threads");
}

foreign_t unify_log_error(term_t result, int error) {
  const char *const cause = error == ENOENT || error == ENOTDIR                   ? "missing"
                            : error == EACCES || error == EROFS || error == EPERM ? "denied"
                                                                                  : "other";
  char text[100];
  return (foreign_t)PL_unify_term(result, PL_FUNCTOR_CHARS, "error", 2, PL_CHARS, cause, PL_MBCHARS,
                                  strerror_r(error, text, sizeof text));
}

/* log(Path, MaxSize, RotateMicroseconds, Keep, Library, SectionSize) */
bool get_log_options(term_t log, log_options *options) {
  const term_t part = PL_new_term_ref();
  char *path;
  char *library;
  if (!PL_get_arg(1, log, part) ||
      !PL_get_chars(part, &path, CVT_ATOM | CVT_EXCEPTION | BUF_STACK | REP_MB) ||
      !PL_get_arg(2, log, part) || !PL_get_uint64_ex(part, &options->max_size) ||
      !PL_get_arg(3, log, part) || !PL_get_uint64_ex(part, &options->rotate) ||
      !PL_get_arg(4, log, part) || !PL_get_uint64_ex(part, &options->keep) ||
      !PL_get_arg(6, log, part) || !PL_get_uint64_ex(part, &options->section_size) ||
      !PL_get_arg(5, log, part) ||
      !PL_get_chars(part, &library, CVT_ATOM | CVT_EXCEPTION | BUF_STACK | REP_UTF8))
    return false;
  options->path = path;
  options->library = library;
  return options->keep > 0;
}

/* For a limit on the process, which has nothing to do with the log's directory. */
static foreign_t refuse(int error) {
  const term_t why = PL_new_term_ref();
  const term_t ball = PL_new_term_ref();
  return (error == ENOMEM
              ? PL_unify_atom_chars(why, "no_memory")
              : PL_unify_term(why, PL_FUNCTOR_CHARS, "layout", 1, PL_CHARS, "new thread")) &&
         PL_unify_term(ball, PL_FUNCTOR_CHARS, "error", 2, PL_FUNCTOR_CHARS, "tickprof_vm", 1,
                       PL_TERM, why, PL_VARIABLE) &&
         PL_raise_exception(ball);
}

/* '$tickprof_open'(+Log, +Clock, +Flags, +Script, +Tids, -Result): Result is log(File, StartTime)
 * or error(Cause, Message). */
static foreign_t open_run(term_t log, term_t clock, term_t flags, term_t script, term_t threads,
                          term_t result) {
  pid_t tids[MAX_THREADS];
  run_options options = {.target = vm_own_target(),
                         .tids = tids,
                         .header.prolog_version = PL_version_info(PL_VERSION_SYSTEM)};
  char *script_text;
  uint32_t clock_number;
  if (!is_layout_known() || !get_log_options(log, &options.log) ||
      !get_uint32(clock, &clock_number) || !get_uint32(flags, &options.header.flags) ||
      !PL_get_nchars(script, &options.header.script.length, &script_text,
                     CVT_ATOM | CVT_EXCEPTION | BUF_STACK | REP_UTF8) ||
      !get_tids(threads, tids, &options.tid_count))
    return FALSE;
  options.header.script.bytes = script_text;
  options.header.clock = (log_clock)clock_number;
  char created[PATH_MAX];
  uint64_t start_time;
  const int error = run_open(&options, created, &start_time);
  if (error)
    return error == ENOMEM || error == EAGAIN ? refuse(error) : unify_log_error(result, error);
  vm_probe_signals();
  vm_inferences_reset();
  return (foreign_t)PL_unify_term(result, PL_FUNCTOR_CHARS, "log", 2, PL_MBCHARS, created,
                                  NUMBER_ARG(start_time));
}

/* '$tickprof_resume'(+Microseconds, +Flags): fails if someone else handles SIGPROF. */
static foreign_t resume_run(term_t period, term_t flags) {
  uint32_t microseconds;
  uint32_t bits;
  signal_unblock(SIGPROF);
  if (!get_uint32(period, &microseconds) || microseconds == 0 || !get_uint32(flags, &bits))
    return FALSE;
  const int error = run_resume(microseconds, bits);
  vm_inferences_enable(!error && !(bits & LOG_FLAG_LOADING));
  return error != EBUSY;
}

static foreign_t pause_run(void) {
  vm_inferences_enable(false);
  run_pause();
  return TRUE;
}

/* '$tickprof_flush'(-Seconds, -WholeSince): fails with no open run. The log lacks nothing between
 * the two times; while it cannot be written, WholeSince is far in the future. */
static foreign_t flush_run(term_t seconds, term_t whole_since) {
  uint64_t time;
  uint64_t since;
  return run_flush(&time, &since) && PL_unify_float(seconds, (double)time * 1e-6) &&
         PL_unify_float(whole_since, (double)since * 1e-6);
}

/* '$tickprof_display_name'(:Head, +Text) */
static foreign_t set_display_name(term_t head, term_t text) {
  predicate_t predicate = NULL;
  char *bytes;
  size_t length;
  if (!get_predicate(head, &predicate) ||
      !PL_get_nchars(text, &length, &bytes, CVT_STRING | CVT_EXCEPTION | REP_UTF8))
    return FALSE;
  run_display_name(vm_own_definition(predicate), (log_text){bytes, length});
  return TRUE;
}

typedef struct {
  term_t tail, head;
  bool unified;
} path_list;

static path_list new_path_list(term_t list) {
  return (path_list){PL_copy_term_ref(list), PL_new_term_ref(), true};
}

static void add_path(const piece *file, void *closure) {
  path_list *const list = closure;
  list->unified = list->unified && PL_unify_list(list->tail, list->head, list->tail) &&
                  PL_unify_term(list->head, PL_FUNCTOR_CHARS, "-", 2, PL_MBCHARS, file->path,
                                NUMBER_ARG(file->size));
}

/* '$tickprof_pieces'(-Files): File-Size for those of the open run, oldest first. Size is 0 until
 * it is final. */
static foreign_t open_pieces(term_t files) {
  path_list list = new_path_list(files);
  run_visit_pieces(0, add_path, &list);
  return list.unified && PL_unify_nil(list.tail);
}

static void add_section(const piece *file, void *closure) {
  path_list *const list = closure;
  list->unified =
      list->unified && PL_unify_list(list->tail, list->head, list->tail) &&
      PL_unify_term(list->head, PL_FUNCTOR_CHARS, "section", 3, NUMBER_ARG(file->number),
                    PL_MBCHARS, file->path, NUMBER_ARG(file->section));
}

/* '$tickprof_sections'(+First, -Sections): section(Number, File, Offset) for the latest section of
 * each piece of the open run, from number First on. The newest piece is always among them. */
static foreign_t open_sections(term_t first, term_t sections) {
  uint64_t number;
  if (!PL_get_uint64_ex(first, &number))
    return FALSE;
  path_list list = new_path_list(sections);
  run_visit_pieces(number, add_section, &list);
  return list.unified && PL_unify_nil(list.tail);
}

/* '$tickprof_close'(-Files, -Failure): Failure is a string, empty if the log is whole. */
static foreign_t close_run(term_t files, term_t failure) {
  char text[MAX_FAILURE_TEXT];
  path_list list = new_path_list(files);
  run_close(text, add_path, &list);
  return list.unified && PL_unify_nil(list.tail) &&
         PL_unify_chars(failure, PL_STRING | REP_MB, (size_t)-1, text);
}

static int fork_signal;
static run_state state_at_fork;

/* Only the child of fork/1 goes back to Prolog, and so handles the signal. Others exec() at once.
 */
static void notice_fork(run_state inherited) {
  state_at_fork = inherited;
  PL_raise(fork_signal);
}

static void continue_in_child(int signal) {
  (void)signal;
  const fid_t frame = PL_open_foreign_frame();
  const term_t sampling = PL_new_term_ref();
  if (PL_put_bool(sampling, state_at_fork == RUN_SAMPLING))
    PL_call_predicate(NULL, PL_Q_NODEBUG,
                      PL_predicate("continue_in_child", 1, "tickprof_recording"), sampling);
  PL_discard_foreign_frame(frame);
}

static void watch_forks(void) {
  pl_sigaction_t action = {.sa_cfunction = continue_in_child, .sa_flags = PLSIG_SYNC};
  if (fork_signal <= 0 && (fork_signal = PL_sigaction(0, &action, NULL)) > 0)
    run_on_fork(notice_fork);
}

/* '$tickprof_host'(-Name) */
static foreign_t host_name(term_t name) {
  struct utsname system;
  return uname(&system) == 0 && PL_unify_chars(name, PL_ATOM | REP_MB, (size_t)-1, system.nodename);
}

/* '$tickprof_state'(-State) */
static foreign_t current_state(term_t state) {
  static const char *const names[] = {
      [RUN_CLOSED] = "closed", [RUN_PAUSED] = "paused", [RUN_SAMPLING] = "sampling"};
  return (foreign_t)PL_unify_atom_chars(state, names[run_current_state()]);
}

/* Unlike the halt hooks, this runs on SIGTERM too, inside its handler. */
static int close_at_exit(int status, void *closure) {
  (void)status;
  (void)closure;
  run_close_at_exit();
  return 0;
}

void install_recording(void) {
  DEFINE_FOREIGN("$tickprof_kernel_tick", 1, kernel_tick);
  DEFINE_FOREIGN("$tickprof_open", 6, open_run);
  DEFINE_FOREIGN("$tickprof_resume", 2, resume_run);
  DEFINE_FOREIGN("$tickprof_pause", 0, pause_run);
  DEFINE_FOREIGN("$tickprof_flush", 2, flush_run);
  DEFINE_FOREIGN("$tickprof_display_name", 2, set_display_name);
  DEFINE_FOREIGN("$tickprof_pieces", 1, open_pieces);
  DEFINE_FOREIGN("$tickprof_sections", 2, open_sections);
  DEFINE_FOREIGN("$tickprof_close", 2, close_run);
  DEFINE_FOREIGN("$tickprof_host", 1, host_name);
  DEFINE_FOREIGN("$tickprof_state", 1, current_state);
  /* The children of process_create/3 start with SIGPROF blocked, and pass that on to threads. */
  signal_unblock(SIGPROF);
  watch_forks();
  PL_exit_hook(close_at_exit, NULL);
}
