#include "write/count_events.h"

#include "count/units.h"
#include "vm/names.h"

typedef struct {
  name_ids *names;
  code_description code; /* of the predicate that was visited last */
  uint32_t predicate;    /* its id, or 0 if it is gone */
  log_count_level level;
  uint64_t path; /* of the last unit, whose file mostly is the next one's too */
  uint32_t file;
} count_writer;

static void write_goal(const count_writer *self, log_event_kind kind, const unit_facts *facts,
                       const counts *counted) {
  const unit_goal *const place = &facts->goal;
  char name[LOG_MAX_TEXT];
  const size_t length =
      place->name ? vm_atom_text(self->names->target, place->name, name, sizeof name) : 0;
  const log_goal goal = {.predicate = self->predicate,
                         .clause = facts->clause,
                         .file = self->file,
                         .line = facts->line,
                         .name = {name, length},
                         .arity = place->arity,
                         .ordinal = place->ordinal,
                         .occurrences = place->occurrences,
                         .is_passed = place->is_passed,
                         .bytes = counted->of[COUNT_BYTES],
                         .fork = place->fork,
                         .calls = counted->of[COUNT_CALLS],
                         .successes = counted->of[COUNT_SUCCESSES] + counted->of[COUNT_EXITS]};
  output_event(self->names->out, &(log_event){.kind = kind, .goal = goal});
}

static void write_unit(const unit_facts *facts, const counts *counted, void *closure) {
  count_writer *const self = closure;
  if (!facts->predicate) {
    const bool alive = describe_predicate(self->names->target, facts->definition, &self->code);
    self->predicate = alive ? name_ids_predicate(self->names, &self->code) : 0;
    self->level = (log_count_level)facts->level;
    self->path = 0;
  }
  if (!self->predicate)
    return;
  if (facts->path != self->path) {
    description_move(self->names->target, &self->code,
                     &(vm_source){.path = facts->path, .modified = facts->modified});
    self->path = facts->path;
    self->file = name_ids_file(self->names, &self->code);
  }
  if (self->level == LOG_COUNTED_ALLOCATION) {
    /* The first head is written even with no bytes, to show that they were counted. */
    const bool is_first_head = facts->clause == 1 && !facts->goal.occurrences;
    if (is_first_head || (facts->predicate && counted->of[COUNT_BYTES]))
      write_goal(self, LOG_GOAL, facts, counted);
    return;
  }
  if (facts->goal.occurrences) {
    write_goal(self, LOG_GOAL_COUNT, facts, counted);
    return;
  }
  const log_count count = {.predicate = self->predicate,
                           .clause = facts->clause,
                           .file = self->file,
                           .line = facts->line,
                           .level = self->level,
                           .calls = counted->of[COUNT_CALLS],
                           .exits = counted->of[COUNT_EXITS],
                           .redos = counted->of[COUNT_REDOS],
                           .fails = counted->of[COUNT_FAILS],
                           .exceptions = counted->of[COUNT_EXCEPTIONS],
                           .choice_points = counted->of[COUNT_CHOICE_POINTS]};
  output_event(self->names->out, &(log_event){.kind = LOG_COUNT, .count = count});
}

void write_counts(name_ids *names) {
  count_writer writer = {.names = names};
  units_visit(SINCE_RUN_OPENED, write_unit, &writer);
}
