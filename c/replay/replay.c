#include "replay/replay.h"

#include <stdlib.h>

#include "replay/memory_events.h"
#include "replay/samples.h"

replay *replay_new(void) {
  replay *const run = malloc(sizeof *run);
  if (!run)
    return NULL;
  *run = (replay){
      .periods = INTERNER_OF(uint32_t, sizeof(uint32_t)),
      .notes = VECTOR_OF(uint32_t),
      .counts = VECTOR_OF(log_count),
      .indexes = VECTOR_OF(log_index),
      .tables = VECTOR_OF(log_tables),
      .goal_counts = VECTOR_OF(named_goal),
      .goals = VECTOR_OF(named_goal),
      .earliest = UINT64_MAX,
      .names = names_empty(),
      .labels = labels_empty(),
      .memory = memory_use_empty(),
      .code = code_empty(),
      .calls = calls_empty(),
      .search = search_empty(),
      .evidence = evidence_empty(),
      .locks = INTERNER_OF(awaited_lock, sizeof(awaited_lock)),
      .terms = INTERNER_OF(loaded_term, sizeof(loaded_term)),
      .term_of_id = EMPTY_ID_TABLE,
      .tracks = VECTOR_OF(thread_track),
      .track_of_thread = EMPTY_ID_TABLE,
  };
  if (sites_init(&run->sites))
    return run;
  replay_free(run);
  return NULL;
}

void replay_free(replay *run) {
  if (!run)
    return;
  interner_clear(&run->periods);
  vector_clear(&run->notes);
  vector_clear(&run->counts);
  vector_clear(&run->indexes);
  vector_clear(&run->tables);
  vector_clear(&run->goals);
  vector_clear(&run->goal_counts);
  names_clear(&run->names);
  labels_clear(&run->labels);
  survey_clear(&run->entries);
  memory_use_clear(&run->memory);
  code_clear(&run->code);
  sites_clear(&run->sites);
  calls_clear(&run->calls);
  search_clear(&run->search);
  interner_clear(&run->evidence.groups);
  interner_clear(&run->locks);
  interner_clear(&run->terms);
  id_table_clear(&run->term_of_id);
  samples_clear_threads(run);
  free(run);
}

static void see_time(replay *run, uint64_t time) {
  if (time > run->duration)
    run->duration = time;
}

static void see_span(replay *run, uint64_t earliest, uint64_t latest) {
  if (earliest < run->earliest)
    run->earliest = earliest;
  see_time(run, latest);
}

/* Before format 3, each piece repeated the latest resume with its first time. */
static void close_span(replay *run, uint64_t time) {
  run->spans.from = run->scope.from;
  run->spans.to = run->scope.windowed ? run->scope.to : UINT64_MAX;
  const bool is_bounded = run->version < 3 && run->earliest < time;
  spans_close(&run->spans, is_bounded ? run->earliest : 0, time);
}

static bool apply_header(replay *run, const log_header *header) {
  run->start_time = header->start_time;
  run->process = header->process;
  run->user = header->user;
  run->group = header->group;
  run->prolog_version = header->prolog_version;
  run->clock = header->clock;
  if (run->script == 0) /* this is the first piece */
    run->flags = header->flags;
  run->script = texts_intern(&run->names.texts, header->script);
  return run->script != 0;
}

static bool apply_register(replay *run, const log_register *range) {
  const code_identity identity = {
      .kind = (code_kind)range->kind,
      .predicate = id_table_get(&run->names.predicate_of_id, range->predicate),
      .clause = range->clause,
      .file = id_table_get(&run->names.file_of_id, range->file),
      .line = range->line,
  };
  return code_register(&run->code, range->address, range->size, identity);
}

/* Lost ticks are a leaf with no stack and no thread. */
static bool apply_lost(replay *run, const log_lost *lost) {
  const sample_sum amount = {lost->ticks, lost->weight};
  see_time(run, lost->time);
  if (!replay_counts(run, lost->time) || run->scope.only_slow || !(amount.ticks || amount.weight))
    return true;
  sample_sum_add(&run->lost, amount);
  sample_sum_add(&run->total, amount);
  return calls_add_to_leaf(&run->calls, (leaf_key){.state = LOG_STATE_UNKNOWN}, amount) != 0;
}

static bool apply_resume(replay *run, const log_resume *resume) {
  see_time(run, resume->time);
  close_span(run, resume->time);
  if (is_set_aside(run))
    samples_forget_stacks(run);
  spans_open(&run->spans, resume->time, resume->flags & LOG_FLAG_LOADING);
  run->has_loaded |= !run->spans.is_loading;
  if (is_set_aside(run))
    return true;
  run->flags |= resume->flags & LOG_FLAG_DEBUG;
  if (!(resume->flags & LOG_FLAG_LAST_CALL))
    run->flags &= ~(uint32_t)LOG_FLAG_LAST_CALL;
  return intern(&run->periods, &resume->period) != 0;
}

static bool apply_term(replay *run, const log_term *logged) {
  const loaded_term term = {id_table_get(&run->term_of_id, logged->outer),
                            texts_intern(&run->names.texts, logged->path), logged->line};
  const uint32_t number = term.path ? intern(&run->terms, &term) : 0;
  return number && (logged->id == 0 || id_table_put(&run->term_of_id, logged->id, number));
}

static void apply_elsewhere(replay *run, const log_elsewhere *used) {
  if (!replay_counts(run, used->time))
    return;
  run->elsewhere.threads = saturating_sum(run->elsewhere.threads, used->threads);
  run->elsewhere.children = saturating_sum(run->elsewhere.children, used->children);
  run->elsewhere.brief = saturating_sum(run->elsewhere.brief, used->brief);
}

static bool apply_note(replay *run, const log_note *note) {
  see_time(run, note->time);
  const uint32_t text = texts_intern(&run->names.texts, note->text);
  return text != 0 && vector_add(&run->notes, &text) != 0;
}

static bool apply_count(replay *run, log_count count) {
  count.predicate = id_table_get(&run->names.predicate_of_id, count.predicate);
  count.file = id_table_get(&run->names.file_of_id, count.file);
  /* Counts have no time, so they belong to no window. */
  return count.predicate == 0 || run->scope.windowed || vector_add(&run->counts, &count) != 0;
}

static bool apply_lock(replay *run, const log_lock *logged) {
  const bool has_holder = logged->holder > 0 && logged->holder - 1 <= LOG_MAX_THREAD;
  const awaited_lock lock = {
      logged->number, logged->kind, texts_intern(&run->names.texts, logged->name),
      has_holder ? samples_thread_name(run, logged->holder - 1) : 0, logged->is_deadlocked};
  run->next_lock = lock.name ? intern(&run->locks, &lock) : 0;
  return run->next_lock != 0;
}

static bool apply_index(replay *run, log_index index) {
  index.predicate = id_table_get(&run->names.predicate_of_id, index.predicate);
  return index.predicate == 0 || vector_add(&run->indexes, &index) != 0;
}

static bool apply_tables(replay *run, log_tables tables) {
  tables.predicate = id_table_get(&run->names.predicate_of_id, tables.predicate);
  /* Like counts, they belong to no window. */
  return tables.predicate == 0 || run->scope.windowed || vector_add(&run->tables, &tables) != 0;
}

static bool apply_goal(replay *run, const log_goal *logged, vector *goals) {
  named_goal goal = {*logged, texts_intern(&run->names.texts, logged->name)};
  goal.counted.name = (log_text){0};
  goal.counted.predicate = id_table_get(&run->names.predicate_of_id, logged->predicate);
  goal.counted.file = id_table_get(&run->names.file_of_id, logged->file);
  return goal.name != 0 && (goal.counted.predicate == 0 || vector_add(goals, &goal) != 0);
}

/* The bytes of a goal are a sample with no tick, whose stack is that goal alone. */
static bool apply_allocation(replay *run, const log_goal *logged) {
  const uint32_t before = run->goals.count;
  if (!apply_goal(run, logged, &run->goals))
    return false;
  if (run->goals.count == before || logged->bytes == 0)
    return true;
  const log_goal *const goal = &((const named_goal *)vector_at(&run->goals, before + 1))->counted;
  const code_identity clause = {CODE_SOURCE, goal->predicate, goal->clause, goal->file, goal->line};
  const program_point point = {.predicate = goal->predicate,
                               .source_id = code_source_id(&run->code, clause),
                               .written = before + 1};
  const uint32_t number = point.source_id ? intern(&run->sites.points, &point) : 0;
  const leaf_key key = {.call = number ? trie_child(&run->calls.stacks, TRIE_ROOT, number) : 0,
                        .measure = MEASURE_ALLOCATION};
  run->allocated = saturating_sum(run->allocated, goal->bytes);
  return key.call && calls_add_to_leaf(&run->calls, key, (sample_sum){.weight = goal->bytes});
}

/* The next section names its threads and defines its sites again. */
static bool forget_section(replay *run) {
  sites_forget_ids(&run->sites);
  id_table_clear(&run->term_of_id);
  return samples_forget_threads(run);
}

static bool apply_section(replay *run, const log_section *section) {
  see_span(run, section->earliest, section->latest);
  close_span(run, section->latest);
  return forget_section(run) &&
         (section->period == 0 || intern(&run->periods, &section->period) != 0);
}

static bool apply_event(replay *run, const log_event *event, const log_decoder *decoder) {
  if (run->scope.is_survey)
    return survey_event(&run->entries, event, run->scope.slower_than);
  switch (event->kind) {
  case LOG_HEADER:
    run->version = log_decoder_version(decoder);
    return apply_header(run, &event->header);
  case LOG_THREAD:
    return samples_name_thread(run, &event->thread);
  case LOG_FILE:
    return names_define_file(&run->names, &event->file);
  case LOG_PREDICATE:
    return names_define_predicate(&run->names, &event->predicate);
  case LOG_INSTRUCTION:
    return names_define_instruction(&run->names, &event->name);
  case LOG_DISPLAY_NAME:
    return names_set_display_name(&run->names, &event->name);
  case LOG_REGISTER:
    return apply_register(run, &event->range);
  case LOG_REMOVE:
    return code_remove(&run->code, event->address);
  case LOG_SITE:
    return sites_define(&run->sites, &event->site, &run->code, &run->names);
  case LOG_LOOKUP:
    return sites_define_lookup(&run->sites, event->lookup, &run->names);
  case LOG_INDEX:
    return apply_index(run, event->index);
  case LOG_TABLES:
    return apply_tables(run, event->tables);
  case LOG_SETTINGS:
    run->settings |= event->settings;
    break;
  case LOG_INFERENCES:
    run->inferences = event->inferences;
    break;
  case LOG_SAMPLE:
    see_span(run, event->sample.time, event->sample.time);
    return samples_add(run, &event->sample, log_decoder_kept_sites(decoder));
  case LOG_RESUME:
    return apply_resume(run, &event->resume);
  case LOG_SECTION:
    return apply_section(run, &event->section);
  case LOG_NOTE:
    return apply_note(run, &event->note);
  case LOG_COUNT:
    return apply_count(run, event->count);
  case LOG_GOAL:
    return apply_allocation(run, &event->goal);
  case LOG_GOAL_COUNT:
    return apply_goal(run, &event->goal, &run->goal_counts);
  case LOG_STACKS:
  case LOG_TOTALS:
  case LOG_CLAUSES:
  case LOG_GAUGE:
  case LOG_HOLDER:
    return apply_memory_event(run, event);
  case LOG_LABEL:
    return labels_define(&run->labels, &run->names.texts, &event->label);
  case LOG_ENTERED:
    see_time(run, event->entered.time);
    if (replay_counts(run, event->entered.time))
      labels_add_entries(&run->labels, &event->entered);
    break;
  case LOG_DURATIONS:
    see_time(run, event->durations.time);
    return !replay_counts(run, event->durations.time) ||
           labels_add_durations(&run->labels, &event->durations);
  case LOG_IN_ENTRY:
    run->entries.next = event->entry;
    break;
  case LOG_ENTRY_END:
    break;
  case LOG_SEARCH:
    search_note_calls(&run->search, &run->sites, &event->search);
    break;
  case LOG_PILE:
    search_note_pile(&run->search, &run->sites, &event->pile);
    break;
  case LOG_EVIDENCE:
    evidence_note(&run->evidence, &run->names, event->evidence);
    break;
  case LOG_LOCK:
    return apply_lock(run, &event->lock);
  case LOG_TERM:
    return apply_term(run, &event->term);
  case LOG_LOADING:
    run->next_term = id_table_get(&run->term_of_id, event->loading);
    break;
  case LOG_ELSEWHERE:
    apply_elsewhere(run, &event->elsewhere);
    break;
  case LOG_HIDDEN:
    names_mark_hidden(&run->names, event->hidden);
    break;
  case LOG_LOST:
    return apply_lost(run, &event->lost);
  case LOG_QUEUED:
    if (replay_counts(run, event->queued.time) && !run->scope.only_slow)
      run->queued = saturating_sum(run->queued, event->queued.amount);
    break;
  case LOG_PAUSE:
  case LOG_END:
    see_time(run, event->time);
    close_span(run, event->time);
    run->ended |= event->kind == LOG_END;
    break;
  }
  return true;
}

/* What was lost may have given any address to another clause, and any number to another thread. */
static bool apply_damage(replay *run) {
  run->damaged++;
  run->spans.is_loading = false; /* its end may have been lost */
  return code_remove_all(&run->code) && samples_forget_threads(run);
}

log_status replay_advance(replay *run, log_decoder *decoder, size_t limit) {
  for (size_t i = 0; i < limit; i++) {
    log_event event;
    const log_status status = log_decode(decoder, &event);
    if (status == LOG_FINISHED) {
      close_span(run, run->duration);
      run->end_offset = log_decoder_end(decoder, &run->run_follows);
      return samples_forget_threads(run) ? LOG_FINISHED : LOG_NO_MEMORY;
    }
    if (status != LOG_OK && status != LOG_DAMAGED)
      return status;
    run->events++;
    if (!(status == LOG_OK ? apply_event(run, &event, decoder) : apply_damage(run)))
      return LOG_NO_MEMORY;
  }
  return LOG_OK;
}

bool replay_next_piece(replay *run) {
  vector_clear(&run->notes);
  run->damaged = 0;
  run->ended = false;
  names_forget_ids(&run->names);
  return forget_section(run) && code_remove_all(&run->code);
}
