:- module(tickprof_verbs,
          [ verb/4,                     % ?Verb, ?Operands, ?Summary, ?Groups
            verb_flag/5                 % ?Verb, ?Name, ?Type, ?Value, ?Help
          ]).
:- use_module(library(lists), [member/2]).

/** <module> What the command line accepts: the one table behind its parser and its help
*/

%!  verb(?Verb:atom, ?Operands:atom, ?Summary:string, ?Groups:list(atom)) is nondet.
%
%   Groups are those of its flags.

verb(run,      'PROGRAM [-- ARGUMENT...]', "profile a program, and report on standard error",
     [program, recording, view, flat, threshold, order, hide, top, select]).
verb(report,   'LOG...', "print the flat view",
     [table, view, flat, threshold, order, hide, top, select, sources]).
verb(tree,     'LOG...', "print the call tree", [table, threshold, hide, top, select, sources]).
verb(graph,    'LOG...', "print each predicate with its callers and callees",
     [table, order, hide, top, select, sources]).
verb(source,   'LOG...', "print the hottest clauses, with the time at each line",
     [table, order, hide, top, select, sources]).
verb(coverage, 'LOG...', "list the counted code that never ran", [table, top, sources]).
verb(slice,    'LOG...', "list the counted clauses, and the runs that entered each", [table, top]).
verb(dice,     '--failing=LOG [PASSING_LOG...]', "rank clauses by the failing runs that entered them",
     [outcomes, table, top]).
verb(export,   '--format=FORMAT LOG...', "write a flame graph, or another tool's format",
     [export, hide, select, sources]).
verb(merge,    '--output=FILE LOG...', "write one log that holds the runs of many", [merge]).
verb(diff,     'OLD NEW', "show what became slower or faster",
     [diff, table, hide, top, select]).

%!  verb_flag(?Verb:atom, ?Name:atom, ?Type, ?Value:atom, ?Help:string) is nondet.
%
%   Type is one of library(main), or `threads`, `thread`, `indicator` or `path_pair`.
%   Value stands for the flag's value in the help.

verb_flag(Verb, Name, Type, Value, Help) :-
    verb(Verb, _, _, Groups),
    member(Group, Groups),
    flag(Group, Name, Type, Value, Help).

flag(program,   goal,        atom,      'GOAL',    "or -g; else its initialization(main, main)").
flag(program,   load,        boolean,   '',        "sample while the program loads too").
flag(program,   count,       oneof([calls, on]), 'LEVEL', "count exactly: calls, or on for all ports").
flag(recording, file,        atom,      'LOG',     "the log's name (PROFILING_%p)").
flag(recording, overwrite,   boolean,   '',        "replace an earlier log of that name").
flag(recording, dir,         atom,      'DIR',     "its directory ($TICKPROF_DIR, else this one)").
flag(recording, time,        atom,      'CLOCK',   "cpu, user or wall (cpu)").
flag(recording, sample_rate, integer,   'HZ',      "1 to 10000 (250)").
flag(recording, threads,     threads,   'THREADS', "all or main (all)").
flag(recording, max_size,    integer,   'BYTES',   "stop recording at this size (1 GiB)").
flag(recording, rotate,      number,    'SECONDS', "start a new piece of the log this often").
flag(recording, keep,        integer,   'COUNT',   "keep only the newest pieces").
flag(recording, last_call,   boolean,   'false',   "keep the frames of last calls").
flag(table,     format,      oneof([text, json, csv]), 'FORMAT', "text, json or csv (text)").
flag(export,    format,      oneof([html, pprof, speedscope, folded, callgrind, lcov]), 'FORMAT',
     "html, pprof, speedscope, folded, callgrind or lcov").
flag(export,    output,      atom,      'FILE',    "or -o (standard output)").
flag(merge,     output,      atom,      'FILE',    "or -o; the new log").
flag(outcomes,  failing,     atom,      'LOG',     "a run that failed; may be repeated").
flag(outcomes,  passing,     atom,      'LOG',     "a run that passed; may be repeated").
flag(diff,      fail_above,  between(0.0, 1.0e9), 'PERCENT',
     "exit with 1 on a larger slowdown beyond the noise").
flag(diff,      drift,       between(0.0, 100.0), 'PERCENT',
     "how much the machine's speed varies between runs (5)").
flag(view,      view,        atom,      'VIEW',    "flat, tree, graph, source, choices or coverage").
flag(flat,      by,          atom,      'UNIT',
     "predicate, clause, line, instruction, module, file, thread or depth").
flag(flat,      split,       boolean,   '',        "divide self times into select, head and body").
flag(flat,      pools,       boolean,   '',        "with --by=thread, give each pool one row").
flag(threshold, threshold,   number,    'PERCENT', "the tree sums up smaller branches (1)").
flag(order,     sort,        atom,      'KEY',     "self, total or calls").
flag(hide,      hide,        atom,      'WHAT',    "charge none, builtins or libraries to their callers").
flag(top,       top,         integer,   'COUNT',   "only the first rows").
flag(select,    thread,      thread,    'THREADS', "only these: names or wildcards, between commas").
flag(select,    focus,       indicator, 'NAME/N',  "only the samples under this predicate").
flag(select,    ignore,      indicator, 'NAME/N',  "drop the samples under this predicate").
flag(select,    from,        number,    'SECONDS', "only from this time since the run's start").
flag(select,    to,          number,    'SECONDS', "only up to this time").
flag(sources,   source_map,  path_pair, 'OLD=NEW', "sources have moved; may be repeated").
