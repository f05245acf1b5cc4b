/* The events of a log, as values. docs/log-format.md gives their bytes.
 *
 * Ids of files, predicates, instructions, sites and labels start at 1, are defined before their
 * first use and are defined once in each section that uses them; 0 means "none". Times are
 * microseconds since the run began. */
#ifndef TICKPROF_LOG_EVENT_H
#define TICKPROF_LOG_EVENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "log/census_event.h"
#include "log/entry_event.h"
#include "log/memory_event.h"
#include "log/text.h"

enum {
  LOG_FORMAT_VERSION = 3,
  LOG_MAX_TEXT = 16384,    /* bytes in a name or a path */
  LOG_MAX_STACK = 4096,    /* sites in a sample */
  LOG_MAX_THREAD = 65535,  /* highest thread number */
  LOG_MAX_LABELS = 32,     /* of a sample */
  LOG_MAX_IDS = 8,         /* in a list */
  LOG_MAX_BLOCK = 1 << 20, /* bytes of events in a block */
};

typedef enum { LOG_CLOCK_CPU, LOG_CLOCK_USER, LOG_CLOCK_WALL } log_clock;

/* Prolog flags that change what a profile shows. */
enum { LOG_FLAG_DEBUG = 1, LOG_FLAG_OPTIMISE = 2, LOG_FLAG_LAST_CALL = 4 };

/* Among the flags of a resume: until the next, the program is loading, and that is set aside. */
enum { LOG_FLAG_LOADING = 8 };

/* The process was recorded from outside. */
enum { LOG_FLAG_ATTACHED = 16 };

/* The first event of every log. */
typedef struct {
  uint64_t start_time; /* microseconds since 1970 */
  uint32_t process;
  uint32_t prolog_version; /* 90004 is 9.0.4 */
  log_clock clock;
  uint32_t flags;
  log_text script;
  uint32_t user, group; /* of a process that was recorded from outside; both 0 for root's */
} log_header;

/* Names a thread number from here on. A number is named again when another thread takes it. */
typedef struct {
  uint32_t thread;
  log_text name;
  uint32_t is_goal; /* it has started the sampling */
} log_thread;

typedef enum {
  LOG_TEXT_HASHED,     /* `hash` is that of the text that was loaded */
  LOG_TEXT_UNREADABLE, /* it could not be read in the run; `hash` is its file_stamp(), or 0 */
  LOG_TEXT_CHANGED,    /* the file had changed since it was loaded */
} log_text_status;

typedef struct {
  uint32_t id;
  log_text path;
  log_text_status status;
  uint64_t hash;
} log_file;

enum {
  LOG_PREDICATE_FOREIGN = 1,
  LOG_PREDICATE_DYNAMIC = 2,
  LOG_PREDICATE_GRAMMAR = 4,
  LOG_PREDICATE_NIL = 8,     /* its name is the empty list, not the atom '[]' */
  LOG_PREDICATE_SINGLE = 16, /* it is static, and has just one clause */
};

typedef enum {
  LOG_CLASS_USER,
  LOG_CLASS_LIBRARY,
  LOG_CLASS_SYSTEM,
  LOG_CLASS_PROFILER, /* what runs under it is the profiler's own work ... */
  LOG_CLASS_GOAL,     /* ... up to one of these, through which the profiler calls the user's goal */
} log_class;

typedef struct {
  uint32_t id;
  log_text module;
  log_text name;
  uint32_t arity;
  uint32_t flags;
  log_class module_class;
  uint32_t file; /* of its first clause */
  uint32_t line;
} log_predicate;

/* Gives a name to the id of a VM instruction, or a display name to the id of a predicate. */
typedef struct {
  uint32_t id;
  log_text text;
} log_name;

typedef enum {
  LOG_CODE_PREDICATE, /* no clause: foreign code, or choosing a clause */
  LOG_CODE_SOURCE,    /* a clause that was loaded from a file */
  LOG_CODE_ASSERTED,
} log_code_kind;

/* The code in [address, address + size) belongs to this clause. Addresses are below 2^56. */
typedef struct {
  uint64_t address;
  uint64_t size;
  log_code_kind kind;
  uint32_t predicate;
  uint32_t clause; /* its number in the predicate, or 0 */
  uint32_t file;
  uint32_t line;
} log_register;

typedef enum {
  LOG_PHASE_UNKNOWN, /* only the clause or predicate is known */
  LOG_PHASE_SELECT,
  LOG_PHASE_HEAD,
  LOG_PHASE_BODY,
  LOG_PHASE_CALL,     /* in the body, at the instruction that calls `goal` */
  LOG_PHASE_CALLED,   /* no frame of its own: a meta-call has called this predicate */
  LOG_PHASE_REPLACED, /* no frame any more: a last call, to `goal` if that is known, replaced it */
  LOG_PHASE_ELIDED,   /* in no code: replaced frames that cannot be told */
} log_phase;

/* The site id that stands for frames left out of a stack. It is never defined. */
enum { LOG_SITE_GAP = 1, LOG_FIRST_SITE = 2 };

/* A short name for a code address, and its meaning. It belongs for good to the range that holds
 * the address at this point of the log. */
typedef struct {
  uint32_t id;
  uint64_t address;
  log_phase phase;
  uint32_t instruction;
  uint32_t goal;        /* the predicate of the body goal that the instruction is part of */
  uint32_t ordinal;     /* that goal is the clause's `ordinal`th with this predicate ... */
  uint32_t occurrences; /* ... out of this many */
  uint32_t lookup;      /* what the frame was looking up */
} log_site;

/* A predicate with fewer clauses has no lookups unless it churns, and a bucket with fewer is not
 * crowded. */
enum { LOG_MANY_CLAUSES = 32 };

enum {
  LOG_LOOKUP_BUILT_IN = 1,  /* by clause/2, retract/1 or retractall/1 */
  LOG_LOOKUP_UNINDEXED = 2, /* it had found no clause yet, and had no finished index */
  LOG_LOOKUP_CROWDED = 4,   /* the clause differs, and many follow it in its bucket */
  LOG_LOOKUP_CHURN = 8,     /* clauses are retracted from the predicate all the time */
};

/* What a sample saw of the search for a clause. In a mask, bit 0 is the first argument. */
typedef struct {
  uint32_t id;
  uint32_t predicate;
  uint32_t clauses; /* rounded down */
  uint32_t bound;
  uint32_t differs; /* from the clause in hand, or under a built-in from the first one */
  uint32_t inside;  /* those of them whose principal functors agree */
  uint32_t flags;
} log_lookup;

/* An index at the run's end. One with no arguments says that the predicate's were read. */
typedef struct {
  uint64_t definition; /* not logged: it tells the writer the predicate */
  uint32_t predicate;
  uint32_t clauses;
  uint32_t arguments; /* a mask */
  uint32_t depth;     /* how far inside that argument it is */
  uint32_t speedup;
} log_index;

typedef enum {
  LOG_STATE_RUNNING,
  LOG_STATE_WAITING,
  LOG_STATE_GC,
  LOG_STATE_SHIFT,
  LOG_STATE_CLAUSE_GC,
  LOG_STATE_ATOM_GC,
  LOG_STATE_PROFILER,
  LOG_STATE_UNKNOWN,
  LOG_STATE_HOST, /* outside any query, in a program that embeds Prolog */
} log_state;

#define LOG_LAST_STATE LOG_STATE_HOST

enum {
  LOG_SAMPLE_BORROWED = 1, /* has no stack: takes that of its thread's nearest sample */
  LOG_SAMPLE_NO_TICK = 2,  /* only time: what a thread used after its last tick */
  /* Time by the clock that a thread has waited, in a run that does not count it. Such samples have
   * no tick, and borrow only from each other. */
  LOG_SAMPLE_WAIT = 4,
  /* With that: the stack is that of the holder of the lock that the thread has waited for. Nothing
   * borrows it. */
  LOG_SAMPLE_HOLDER = 8,
};

typedef struct {
  uint32_t thread;
  uint64_t time;
  uint64_t weight; /* microseconds of the run's clock that this sample stands for */
  log_state state;
  uint32_t flags;
  uint32_t depth; /* frames on the real stack, which `sites` may abridge */
  uint32_t site_count;
  const uint32_t *sites; /* outermost first; 0 is a frame that could not be identified */
  uint32_t label_count;
  const uint32_t *labels; /* a borrowed sample has those of the stack that it takes */
} log_sample;

typedef struct {
  uint32_t count;
  uint32_t ids[LOG_MAX_IDS];
} log_ids;

enum {
  LOG_SEARCH_PARTIAL = 1, /* there may be more choice points or calls */
  /* Shifted left by a call's index: a failure of the goal that its clause is running goes straight
   * back into it, and into several choice points. */
  LOG_SEARCH_RETRIED = 2,
};

/* The open choice points of the next sample. */
typedef struct {
  uint32_t callers; /* so many of its outer sites have one under them */
  uint32_t marks;
  log_ids calls; /* the sites of the user's calls that have left one, or are the nearest to one */
} log_search;

/* Many choice points of one origin were open at the next sample, or a few samples before. */
typedef struct {
  uint32_t owner, caller; /* the sites of their clause or predicate, and of its call */
  uint32_t count;         /* at least so many */
  uint64_t height;        /* the bytes of stack under the youngest */
} log_pile;

enum {
  LOG_SIZE_IS_LIST = 1, /* it counts elements; with neither of these two, the cells of a term */
  LOG_SIZE_IS_TEXT = 2,
  LOG_SIZE_IS_LEAST = 4,        /* the counting was cut short */
  LOG_LOOP_KEEPS_FRAMES = 8,    /* it is a recursion that is no last call */
  LOG_COMPILING = 16,           /* the running clause may be compiling a control structure */
  LOG_REPEAT_IS_ENDLESS = 32,   /* the call has led to itself */
  LOG_REPEAT_SHARES_LARGE = 64, /* all these calls get one large term */
  LOG_REPEAT_HAS_LARGE = 128,   /* they get large terms that differ, or make one */
};

/* What a closer look at the next sample has shown. Counts are rounded. */
typedef struct {
  uint32_t loop;     /* the predicate of the innermost loop or recursion */
  uint32_t trips;    /* that it has made so far */
  uint32_t size;     /* of the largest argument of a running built-in, or of a very large clause */
  uint32_t repeated; /* a predicate whose calls on the stack have been seen before */
  uint32_t flags;
} log_evidence;

typedef enum { LOG_LOCK_MUTEX, LOG_LOCK_INTERNAL } log_lock_kind;

/* The lock that the next sample's thread waits for. */
typedef struct {
  uint32_t number; /* tells those with no name apart */
  log_lock_kind kind;
  log_text name;
  uint32_t holder;        /* its thread number + 1, or 0 */
  uint32_t is_deadlocked; /* the holders wait for each other */
} log_lock;

/* A term of a file that is being loaded. */
typedef struct {
  uint32_t id;
  uint32_t outer; /* the term that has asked for the file, or 0 */
  log_text path;
  uint32_t line; /* or 0 */
} log_term;

/* A key with a value, which a program gave to its samples. */
typedef struct {
  uint32_t id;
  log_text key;
  log_text value;
  uint32_t is_overflow; /* it stands for all of the key's values that are past a limit */
} log_label;

/* A label was entered so often since the previous such event. */
typedef struct {
  uint64_t time;
  uint32_t label;
  uint64_t count;
} log_entered;

/* Entries of a label have ended since the previous such event. */
typedef struct {
  uint64_t time;
  uint32_t label;
  uint64_t longest; /* nanoseconds */
  log_ids counts;   /* of the class of that duration, and of those below it */
} log_durations;

/* Ticks that were due but could not be recorded. */
typedef struct {
  uint64_t time;
  uint64_t ticks;
  uint64_t weight;
} log_lost;

/* Busy threads have waited this many microseconds for a core since the last such event. */
typedef struct {
  uint64_t time;
  uint64_t amount;
} log_queued;

/* Microseconds of CPU time that no sample can show, since the last such event. */
typedef struct {
  uint64_t time;
  uint64_t threads; /* of those that run no Prolog */
  uint64_t children;
  uint64_t brief; /* of what was lost: while threads were ending */
} log_elsewhere;

/* Sampling starts, or goes on with another period. */
typedef struct {
  uint64_t time;
  uint32_t period; /* microseconds */
  uint32_t flags;  /* as in the header */
} log_resume;

/* Something that the reader of the report must know. */
typedef struct {
  uint64_t time;
  log_text text;
} log_note;

typedef enum {
  LOG_COUNTED_CALLS,
  LOG_COUNTED_PORTS,
  LOG_UNCOUNTED_DYNAMIC, /* from here on, why the predicate could not be counted */
  LOG_UNCOUNTED_MULTIFILE,
  LOG_UNCOUNTED_PUBLIC,
  LOG_UNCOUNTED_GENERATED,
  LOG_UNCOUNTED_COMPILED,
  LOG_COUNTED_ALLOCATION, /* in no count event: such a predicate has goal events */
} log_count_level;

/* The exact counts of a predicate, or of one of its clauses, whose calls are its entries. */
typedef struct {
  uint32_t predicate;
  uint32_t clause; /* its number, or 0 for the whole predicate */
  uint32_t file;
  uint32_t line;
  log_count_level level;
  uint64_t calls, exits, redos, fails, exceptions;
  uint64_t choice_points; /* exits that left one */
} log_count;

/* The exact counts of a goal, which is its clause's `ordinal`th of `occurrences` with that name and
 * arity. With no occurrences, they are those of the clause's head. */
typedef struct {
  uint32_t predicate, clause, file, line; /* of the clause, as in a count */
  log_text name;
  uint32_t arity, ordinal, occurrences;
  uint32_t is_passed; /* it is in an argument of a meta-predicate, and those are numbered too */
  uint64_t bytes;     /* only in a goal event; the rest only in a goal count */
  uint32_t fork;      /* the number of the control structure whose branch it starts, or 0 */
  uint64_t calls, successes;
} log_goal;

/* Ends a section of the log, as the first event of a block. What follows defines all that it uses,
 * so a reader can start there. */
typedef struct {
  uint64_t earliest, latest; /* no sample of the section lies outside these times */
  uint64_t size;             /* the bytes from the start of its first block to this block */
  uint32_t period;           /* of its last resume event, or 0 */
  uint32_t is_needed;        /* it holds something for the readers of any window */
} log_section;

/* Logs store these numbers, so a new kind goes at the end. */
typedef enum {
  LOG_HEADER = 1,
  LOG_THREAD,
  LOG_FILE,
  LOG_PREDICATE,
  LOG_INSTRUCTION,
  LOG_DISPLAY_NAME,
  LOG_REGISTER,
  LOG_REMOVE,
  LOG_SITE,
  LOG_SAMPLE,
  LOG_LOST,
  LOG_RESUME,
  LOG_PAUSE,
  LOG_NOTE,
  LOG_END, /* the run was closed in good order */
  LOG_COUNT,
  LOG_HIDDEN, /* a predicate may be among elided frames */
  LOG_LABEL,
  LOG_ENTERED,
  LOG_SECTION,
  LOG_QUEUED,
  LOG_SEARCH,
  LOG_PILE,
  LOG_LOOKUP,
  LOG_INDEX,
  LOG_STACKS,
  LOG_TOTALS,
  LOG_CLAUSES,
  LOG_HOLDER,
  LOG_GOAL,
  LOG_GOAL_COUNT,
  LOG_TERM,
  LOG_LOADING, /* the next sample was taken while this term was being loaded */
  LOG_ELSEWHERE,
  LOG_EVIDENCE,
  LOG_TABLES,
  LOG_SETTINGS,
  LOG_LOCK,
  LOG_DURATIONS,
  LOG_IN_ENTRY, /* the innermost entry of the next sample */
  LOG_ENTRY_END,
  LOG_GAUGE,
  LOG_INFERENCES, /* of the program, in the whole run */
} log_event_kind;

typedef struct {
  log_event_kind kind;
  union {
    log_header header;
    log_thread thread;
    log_file file;
    log_predicate predicate;
    log_name name; /* LOG_INSTRUCTION, LOG_DISPLAY_NAME */
    log_register range;
    uint64_t address; /* LOG_REMOVE: the start of a registered range */
    log_site site;
    log_lookup lookup;
    log_index index;
    log_sample sample;
    log_lost lost;
    log_resume resume;
    uint64_t time; /* LOG_PAUSE, LOG_END */
    log_note note;
    log_count count;
    log_goal goal;
    log_section section;
    log_stacks stacks;
    log_totals totals;
    log_clauses clauses;
    log_holder holder;
    uint32_t hidden;
    log_label label;
    log_entered entered;
    log_durations durations;
    log_entry entry;
    log_queued queued;
    log_search search;
    log_pile pile;
    log_term term;
    uint32_t loading;
    log_elsewhere elsewhere;
    log_evidence evidence;
    log_tables tables;
    uint32_t settings;
    log_lock lock;
    log_gauge gauge;
    uint64_t inferences;
  };
} log_event;

#endif
