#include "log/layout.h"

_Static_assert(sizeof(log_phase) == sizeof(uint32_t), "enumerations are copied as 32-bit fields");

#define ENUM(member, last)                                                                         \
  { FIELD_32, last, offsetof(log_event, member) }
#define U32(member) ENUM(member, UINT32_MAX)
#define U64(member)                                                                                \
  { FIELD_64, 0, offsetof(log_event, member) }
#define THREAD(member)                                                                             \
  { FIELD_THREAD, 0, offsetof(log_event, member) }
#define OPTIONAL(member)                                                                           \
  { FIELD_OPTIONAL, UINT32_MAX, offsetof(log_event, member) }
#define TEXT(member)                                                                               \
  { FIELD_TEXT, 0, offsetof(log_event, member) }
#define IDS(member)                                                                                \
  { FIELD_IDS, 0, offsetof(log_event, member) }

enum { MOST_FIELDS = 12 };

static const log_field layouts[][MOST_FIELDS + 1] = {
    [LOG_HEADER] = {U64(header.start_time), U32(header.process), U32(header.prolog_version),
                    ENUM(header.clock, LOG_CLOCK_WALL), U32(header.flags), TEXT(header.script),
                    OPTIONAL(header.user), OPTIONAL(header.group)},
    [LOG_THREAD] = {THREAD(thread.thread), TEXT(thread.name), OPTIONAL(thread.is_goal)},
    [LOG_FILE] = {U32(file.id), TEXT(file.path), ENUM(file.status, LOG_TEXT_CHANGED),
                  U64(file.hash)},
    [LOG_PREDICATE] = {U32(predicate.id), TEXT(predicate.module), TEXT(predicate.name),
                       U32(predicate.arity), U32(predicate.flags),
                       ENUM(predicate.module_class, LOG_CLASS_GOAL), U32(predicate.file),
                       U32(predicate.line)},
    [LOG_INSTRUCTION] = {U32(name.id), TEXT(name.text)},
    [LOG_DISPLAY_NAME] = {U32(name.id), TEXT(name.text)},
    [LOG_REGISTER] = {U64(range.address), U64(range.size), ENUM(range.kind, LOG_CODE_ASSERTED),
                      U32(range.predicate), U32(range.clause), U32(range.file), U32(range.line)},
    [LOG_REMOVE] = {U64(address)},
    [LOG_SITE] = {U32(site.id), U64(site.address), ENUM(site.phase, LOG_PHASE_ELIDED),
                  U32(site.instruction), U32(site.goal), U32(site.ordinal), U32(site.occurrences),
                  OPTIONAL(site.lookup)},
    [LOG_LOOKUP] = {U32(lookup.id), U32(lookup.predicate), U32(lookup.clauses), U32(lookup.bound),
                    U32(lookup.differs), U32(lookup.inside), U32(lookup.flags)},
    [LOG_INDEX] = {U32(index.predicate), U32(index.clauses), U32(index.arguments), U32(index.depth),
                   U32(index.speedup)},
    [LOG_LOST] = {U64(lost.time), U64(lost.ticks), U64(lost.weight)},
    [LOG_RESUME] = {U64(resume.time), U32(resume.period), U32(resume.flags)},
    [LOG_PAUSE] = {U64(time)},
    [LOG_NOTE] = {U64(note.time), TEXT(note.text)},
    [LOG_SECTION] = {U64(section.earliest), U64(section.latest), U64(section.size),
                     U32(section.period), ENUM(section.is_needed, 1)},
    [LOG_END] = {U64(time)},
    [LOG_COUNT] = {U32(count.predicate), U32(count.clause), U32(count.file), U32(count.line),
                   ENUM(count.level, LOG_UNCOUNTED_COMPILED), U64(count.calls), U64(count.exits),
                   U64(count.redos), U64(count.fails), U64(count.exceptions),
                   U64(count.choice_points)},
    [LOG_GOAL] = {U32(goal.predicate), U32(goal.clause), U32(goal.file), U32(goal.line),
                  TEXT(goal.name), U32(goal.arity), U32(goal.ordinal), U32(goal.occurrences),
                  ENUM(goal.is_passed, 1), U64(goal.bytes)},
    [LOG_GOAL_COUNT] = {U32(goal.predicate), U32(goal.clause), U32(goal.file), U32(goal.line),
                        TEXT(goal.name), U32(goal.arity), U32(goal.ordinal), U32(goal.occurrences),
                        ENUM(goal.is_passed, 1), U32(goal.fork), U64(goal.calls),
                        U64(goal.successes)},
    [LOG_STACKS] = {U64(stacks.time), THREAD(stacks.thread), U64(stacks.local), U64(stacks.global),
                    U64(stacks.trail), U64(stacks.kept), U64(stacks.limit), U64(stacks.collections),
                    U64(stacks.tables)},
    [LOG_TOTALS] = {U64(totals.time), U64(totals.clauses), U64(totals.atoms), U64(totals.tables)},
    [LOG_CLAUSES] = {U64(clauses.time), U32(clauses.predicate), U32(clauses.count),
                     U64(clauses.since), U32(clauses.before)},
    [LOG_GAUGE] = {U64(gauge.time), ENUM(gauge.kind, LOG_GAUGE_TABLED), U32(gauge.predicate),
                   U64(gauge.count), U64(gauge.bytes), ENUM(gauge.is_estimate, 1)},
    [LOG_HOLDER] = {U64(holder.time), THREAD(holder.thread), U64(holder.known),
                    ENUM(holder.kind, LOG_HELD_BY_OTHERS), U32(holder.predicate), U32(holder.line),
                    U32(holder.argument), U64(holder.bytes), U64(holder.count), TEXT(holder.name)},
    [LOG_HIDDEN] = {U32(hidden)},
    [LOG_LABEL] = {U32(label.id), TEXT(label.key), TEXT(label.value), ENUM(label.is_overflow, 1)},
    [LOG_ENTERED] = {U64(entered.time), U32(entered.label), U64(entered.count)},
    [LOG_DURATIONS] = {U64(durations.time), U32(durations.label), U64(durations.longest),
                       IDS(durations.counts)},
    [LOG_IN_ENTRY] = {U64(entry.number), U64(entry.age)},
    [LOG_ENTRY_END] = {U64(entry.number), U64(entry.age)},
    [LOG_QUEUED] = {U64(queued.time), U64(queued.amount)},
    [LOG_SEARCH] = {U32(search.callers), U32(search.marks), IDS(search.calls)},
    [LOG_PILE] = {U32(pile.owner), U32(pile.caller), U32(pile.count), U64(pile.height)},
    [LOG_TERM] = {U32(term.id), U32(term.outer), TEXT(term.path), U32(term.line)},
    [LOG_LOADING] = {U32(loading)},
    [LOG_ELSEWHERE] = {U64(elsewhere.time), U64(elsewhere.threads), U64(elsewhere.children),
                       U64(elsewhere.brief)},
    [LOG_LOCK] = {U32(lock.number), ENUM(lock.kind, LOG_LOCK_INTERNAL), TEXT(lock.name),
                  U32(lock.holder), ENUM(lock.is_deadlocked, 1)},
    [LOG_EVIDENCE] = {U32(evidence.loop), U32(evidence.trips), U32(evidence.size),
                      U32(evidence.repeated), U32(evidence.flags)},
    [LOG_TABLES] = {U32(tables.predicate), U32(tables.flags), U64(tables.tables), U64(tables.empty),
                    U64(tables.answers), U64(tables.nodes), U64(tables.bytes), U64(tables.calls),
                    U64(tables.reevaluated), ENUM(tables.shape, LOG_SHAPE_TESTS),
                    U32(tables.argument), U32(tables.spread)},
    [LOG_SETTINGS] = {U32(settings)},
    [LOG_INFERENCES] = {U64(inferences)},
};

const log_field *log_fields_of(unsigned kind) {
  if (kind >= sizeof layouts / sizeof *layouts || layouts[kind][0].type == FIELD_END)
    return NULL;
  return layouts[kind];
}
