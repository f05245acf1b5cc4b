/* A run, rebuilt from its log. Its size depends on the distinct stacks, not on the samples. */
#ifndef TICKPROF_REPLAY_STATE_H
#define TICKPROF_REPLAY_STATE_H

#include "log/event.h"
#include "replay/calls.h"
#include "replay/evidence.h"
#include "replay/labels.h"
#include "replay/memory_use.h"
#include "replay/slow_entries.h"
#include "replay/spans.h"
#include "replay/threads.h"

/* Which samples count, and how. Zeroed, it takes all and adds them up. */
typedef struct {
  bool windowed;
  uint64_t from, to; /* a sample counts if from <= its time < to */
  bool has_timeline; /* keep the time of each sample too */
  bool has_loading;  /* count what the log sets aside as loading */
  bool only_slow;    /* count only the samples of the entries that a survey has found slow */
  bool is_survey;    /* only look for those */
  uint64_t slower_than;
} replay_scope;

typedef struct {
  uint32_t outer; /* or 0 */
  uint32_t path;  /* a text */
  uint32_t line;
} loaded_term;

typedef struct {
  uint32_t number;
  log_lock_kind kind;
  uint32_t name;   /* a text */
  uint32_t holder; /* among the threads, or 0 */
  uint32_t is_deadlocked;
} awaited_lock;

typedef struct {
  log_goal counted; /* with the numbers of `names` for ids, and without its name */
  uint32_t name;    /* a text */
} named_goal;

typedef struct {
  replay_scope scope; /* set before the first event */
  uint64_t now;       /* the time of the sample being counted */
  uint64_t events;    /* how many were read */

  /* Of the latest piece. */
  uint64_t end_offset;
  vector notes; /* of texts */
  uint64_t damaged;
  uint32_t version; /* of the format */
  bool run_follows; /* in the file, at `end_offset` */
  bool ended;

  uint64_t start_time;
  uint32_t process;
  uint32_t user, group;
  uint32_t prolog_version;
  log_clock clock;
  uint32_t flags;     /* debug if it was ever set, last_call if it always was */
  uint32_t settings;  /* those that were ever logged */
  uint32_t script;    /* a text */
  interner periods;   /* of uint32_t */
  vector counts;      /* of log_count, with the numbers of `names` for ids */
  vector indexes;     /* of log_index, likewise */
  vector tables;      /* of log_tables, likewise */
  vector goal_counts; /* of named_goal */
  vector goals;       /* of named_goal */
  uint64_t earliest;  /* the time from which the log tells of the run, or UINT64_MAX */
  uint64_t duration;
  run_spans spans;
  log_elsewhere elsewhere;
  uint64_t inferences;  /* 0 if the log does not say */
  bool has_loaded;      /* it has sampled other than for loading */
  uint32_t goal_thread; /* a name, or 0 */
  uint64_t goal_waited;

  sample_sum total; /* includes `lost` */
  sample_sum lost;
  uint64_t unknown_weight; /* of the samples with no known code, without `lost` */
  uint64_t allocated;      /* the bytes of all goals */
  uint64_t queued;         /* microseconds that threads waited for a core */
  /* Ticks that are in no node of the tree, so none that are running or waiting. */
  uint64_t state_ticks[STATE_COUNT];
  uint64_t indexing_ticks; /* a part of the nodes' ticks */

  name_tables names;
  label_tables labels;
  entry_survey entries;
  memory_use memory;
  code_map code;
  site_table sites;
  call_trie calls;
  search_tables search;
  evidence_table evidence;
  interner terms; /* of loaded_term */
  id_table term_of_id;
  interner locks;                /* of awaited_lock */
  uint32_t next_term, next_lock; /* for the next sample */

  vector tracks; /* of thread_track; empty once the log is read */
  id_table track_of_thread;
} replay;

static inline bool is_set_aside(const replay *run) {
  return run->spans.is_loading && !run->scope.has_loading;
}

/* Whether what the log says next, of that time, is wanted. */
static inline bool replay_counts(const replay *run, uint64_t time) {
  return !is_set_aside(run) &&
         (!run->scope.windowed || (time >= run->scope.from && time < run->scope.to));
}

#endif
