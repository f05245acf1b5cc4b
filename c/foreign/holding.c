/* Snapshots of who holds the stacks. A sample asks for one, Prolog calls
 * prolog/tickprof/record/holders.pl at its next safe point, and that calls back to log it. */
#include "capture/sampler.h"
#include "foreign/foreign.h"
#include "run/run.h"
#include "vm/holders.h"
#include "vm/probe.h"

/* A holder of less than one such part is among the others. */
enum { MAX_PARTS = 200 };

typedef struct {
  log_holder parts[MAX_PARTS + 2];
  size_t count;
  uint64_t whole, named;
} snapshot;

static void add_part(snapshot *self, log_holder part) {
  if (part.bytes <= self->whole / MAX_PARTS || part.bytes > self->whole - self->named)
    return;
  self->parts[self->count++] = part;
  self->named += part.bytes;
}

static void add_predicate(snapshot *self, const vm_holders *found, const vm_holder *holder) {
  const log_holder parts[] = {
      {.kind = LOG_HELD_BY_VARIABLE, .bytes = holder->variables},
      {.kind = LOG_HELD_BY_FRAMES, .bytes = holder->frames, .count = holder->frame_count},
      {.kind = LOG_HELD_BY_CHOICES, .bytes = holder->choices, .count = holder->choice_count}};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    log_holder part = parts[i];
    part.definition = holder->definition;
    add_part(self, part);
  }
  for (uint32_t i = 0; i < holder->arity; i++) {
    const uint64_t *const bytes = vector_at(&found->arguments, holder->first_argument + i);
    add_part(self, (log_holder){.kind = LOG_HELD_BY_ARGUMENT,
                                .definition = holder->definition,
                                .argument = i + 1,
                                .bytes = *bytes});
  }
}

/* `rest` is a list of Name-Value, and is used up. Nothing here may move the stacks. */
static void add_globals(snapshot *self, vm_holders *found, term_t rest, term_t pair, term_t part) {
  while (PL_get_list(rest, pair, rest) && PL_get_arg(2, pair, part)) {
    log_holder global = {.kind = LOG_HELD_BY_GLOBAL, .bytes = vm_holders_claim(found, part)};
    char *name;
    if (global.bytes > self->whole / MAX_PARTS && PL_get_arg(1, pair, part) &&
        PL_get_nchars(part, &global.name.length, &name, CVT_ATOM | BUF_STACK | REP_UTF8)) {
      global.name.bytes = name;
      add_part(self, global);
    }
  }
}

static void send_snapshot(snapshot *self, const vm_holders *found, bool is_collected,
                          uint32_t thread) {
  const vm_stacks *const stacks = &found->engine.stacks;
  for (uint32_t number = 1; number <= found->holders.count; number++) {
    const vm_holder *const holder = vector_at(&found->holders, number);
    if (!holder->is_own)
      add_predicate(self, found, holder);
  }
  add_part(self, (log_holder){.kind = LOG_HELD_BY_TRAIL, .bytes = stacks->trail});
  if (!is_collected)
    add_part(self, (log_holder){.kind = LOG_HELD_UNCOLLECTED, .bytes = stacks->global});
  if (self->named < self->whole)
    self->parts[self->count++] =
        (log_holder){.kind = LOG_HELD_BY_OTHERS, .bytes = self->whole - self->named};
  run_send_holders(thread, is_collected ? self->whole : stacks->local, self->parts, self->count);
}

/* '$tickprof_log_holders'(+Globals, +IsCollected) */
static foreign_t log_holders(term_t globals, term_t collected) {
  const term_t rest = PL_copy_term_ref(globals);
  const term_t scratch = PL_new_term_refs(2);
  int is_collected;
  uint32_t thread;
  if (!rest || !scratch || !PL_get_bool_ex(collected, &is_collected))
    return FALSE;
  if (!sampler_own_thread(&thread))
    return TRUE;
  vm_holders found;
  if (vm_holders_open(&found, vm_own_target())) {
    snapshot taken = {.whole = vm_stacks_used(&found.engine.stacks)};
    if (is_collected)
      add_globals(&taken, &found, rest, scratch, scratch + 1);
    if (vm_holders_find(&found, is_collected))
      send_snapshot(&taken, &found, is_collected, thread);
  }
  vm_holders_close(&found);
  return TRUE;
}

/* An exception that passes is the program's own, such as that of an inference limit. */
static void take_snapshot(int signal) {
  (void)signal;
  if (run_current_state() == RUN_SAMPLING)
    PL_call_predicate(NULL, PL_Q_NODEBUG | PL_Q_PASS_EXCEPTION,
                      PL_predicate("record_holders", 0, "tickprof_holders"), 0);
}

/* '$tickprof_watch_stacks'(+Bool) */
static foreign_t watch_stacks(term_t wanted) {
  static int spare_signal;
  int is_wanted;
  if (!PL_get_bool_ex(wanted, &is_wanted))
    return FALSE;
  pl_sigaction_t action = {.sa_cfunction = take_snapshot, .sa_flags = PLSIG_SYNC};
  if (is_wanted && spare_signal <= 0 && (spare_signal = PL_sigaction(0, &action, NULL)) <= 0)
    return (foreign_t)PL_resource_error("signals");
  sampler_watch_stacks(is_wanted ? spare_signal : 0);
  return TRUE;
}

void install_holding(void) {
  DEFINE_FOREIGN("$tickprof_watch_stacks", 1, watch_stacks);
  DEFINE_FOREIGN("$tickprof_log_holders", 2, log_holders);
}
