:- module(tickprof_option_table,
          [ option_type/3,              % ?Name, ?Kind, -Type
            option_flag/3,              % ?Group, ?Name, -Type
            flag_help/4,                % +Group, +Name, -Placeholder, -Help
            option_value/2              % ?Option, +Options
          ]).
:- use_module(export_table, [export_format/3]).
:- use_module(option_types, [type_property/3]).
:- use_module(view_table, [view_property/3]).

/** <module> The options and the command's flags, each declared once

Checks, defaults, predicate_options/3, the command's parser and its help derive from this table.
*/

%   option(?Group, ?Name, ?Type, ?Default, ?Placeholder, ?Help)
%
%   The types are those of option_types.pl. Default is `-` if there is none, or if it depends on
%   the view. Placeholder stands for the value in the help, where {values} and {default} are
%   filled in. The help lists a group in this order.

option(recording, file, file, -, 'LOG', "the log's name (PROFILING_%p)").
option(recording, overwrite, boolean, false, '', "replace an earlier log of that name").
option(recording, dir, path, -, 'DIR', "its directory ($TICKPROF_DIR, else this one)").
option(recording, time, one_of([cpu, user, wall]), cpu, 'CLOCK', "{values} ({default})").
option(recording, sample_rate, integer(1, 10000), 250, 'HZ', "{values} ({default})").
option(recording, threads, threads, all, 'THREADS', "all or main ({default})").
option(recording, max_size, integer(4096, 0x7fffffffffffffff), 0x40000000,
       'BYTES', "stop recording at this size (1 GiB)").
option(recording, rotate, seconds(0.1), 0, 'SECONDS', "start a new piece of the log this often").
option(recording, keep, integer(1, 1000000000), 1000000000, 'COUNT', "keep only the newest pieces").
option(recording, routes, boolean, false, '', "label each HTTP request with its handler's path").
option(recording, memory, boolean, false, '', "also find who holds the stacks").
option(recording, last_call, boolean, true, false, "keep the frames of last calls").

option(presentation, view, one_of(Views), flat, 'VIEW', "{values}") :-
    findall(View, view_property(View, rows, _), Views).
option(presentation, by,
       unit([predicate, clause, line, instruction, module, file, thread, depth]), predicate,
       'UNIT', "{values}").
option(presentation, split, boolean, false, '', "divide self times into select, head and body").
option(presentation, pools, boolean, false, '', "with --by=thread, give each pool one row").
option(presentation, threshold, number(0, 100), 1,
       'PERCENT', "the tree sums up smaller branches ({default})").
option(presentation, sort, one_of([self, total, calls]), self, 'KEY', "{values}").
option(presentation, hide, one_of([none, builtins, libraries]), -,
       'WHAT', "charge {values} to their callers").
option(presentation, top, nonneg, -, 'COUNT', "only the first rows").

option(selection, measure, one_of([time, cpu, allocation]), time,
       'MEASURE', "time, cpu without the waits, or allocation").
option(selection, thread, some_threads, -,
       'THREADS', "only these: names or wildcards, between commas").
option(selection, label, label, -, 'KEY=VALUE', "only the samples with this label; may be repeated").
option(selection, slower_than, seconds(0), -, 'SECONDS', "only the labelled calls that took longer").
option(selection, focus, indicator, -, 'NAME/N', "only the samples under this predicate or <row>").
option(selection, ignore, indicator, -, 'NAME/N', "drop the samples under this predicate or <row>").
option(selection, from, time, -, 'TIME', "only from 14:05, or from so many seconds into the run").
option(selection, to, time, -, 'TIME', "only up to this time").

option(sources, source_map, path_pair, -, 'OLD=NEW', "sources have moved; may be repeated").

option(project, include, path, -, 'DIR', "also count the files there that were never loaded").
option(project, exclude, path, -, 'PATH', "leave this file or directory out of coverage").
option(tracefile, end_lines, boolean, false, '', "give functions end lines, as lcov 2 wants").

option(comparison, compare, one_of([self, total, calls, inferences]), self, 'WHAT', "{values} ({default})").
option(comparison, fail_above, float(0, 1 000 000 000), -,
       'PERCENT', "exit with 1 on a larger slowdown beyond the noise").
option(comparison, drift, float(0, 100), -,
       'PERCENT', "how much the machine's speed can differ (30; 100 for single runs)").

% Only the command has the groups below.
option(program, goal, atom, -, 'GOAL', "or -g; else its initialization(main, main)").
option(program, runs, integer(1, 1000), 1, 'COUNT', "run it so often, into LOG_1, LOG_2, ...").
option(program, open, boolean, false, '', "also write the page, and open it in the browser").
option(program, load, boolean, false, '', "sample while the program loads too").
option(program, children, boolean, false, '', "also record the Prolog processes that it starts").
option(program, count, one_of([calls, on, goals]), -, 'LEVEL',
       "count exactly: calls, on for all ports, or goals").
option(gate, lcov, atom, -, 'FILE', "write the coverage there, as an lcov tracefile").
option(gate, fail_under, float(0, 100), -, 'PERCENT', "exit with 1 if less is covered").
option(attach, seconds, float(0.001, 1 000 000 000), -,
       'SECONDS', "end after this long (at Ctrl-C)").
option(live, window, float(1, 3600), 5, 'SECONDS', "how far back the table looks ({default})").
option(dump, format, one_of([text, json]), text, 'FORMAT', "{values} ({default})").
option(table, format, one_of([text, json, csv]), text, 'FORMAT', "{values} ({default})").
option(export, format, one_of([html|Others]), -, 'FORMAT', "{values}") :-
    findall(Format, ( export_format(Format, _, _), Format \== html ), Others).
option(export, output, atom, -, 'FILE', "or -o (standard output)").
option(merge, output, atom, -, 'FILE', "or -o; the new log").
option(outcomes, failing, atom, -, 'LOG', "a run that failed; may be repeated").
option(outcomes, passing, atom, -, 'LOG', "a run that passed; may be repeated").
option(diff, old, atom, -, 'LOG', "a run before the change; the logs that follow are too").
option(diff, new, atom, -, 'LOG', "a run after it; the logs that follow are too").
option(diff, format, one_of([text, json, csv, markdown, html]), text,
       'FORMAT', "{values} ({default})").
option(diff, output, atom, -, 'FILE', "or -o (standard output)").

group_kind(recording, recording).
group_kind(presentation, report).
group_kind(selection, report).
group_kind(sources, report).
group_kind(project, report).
group_kind(tracefile, report).
group_kind(comparison, comparison).

%!  option_type(?Name:atom, ?Kind:oneof([recording,report,comparison]), -Type) is nondet.
%
%   The library's predicates take the option Name.

option_type(Name, Kind, Type) :-
    option(Group, Name, Type, _, _, _),
    group_kind(Group, Kind).

%!  option_value(?Option:compound, +Options:list) is semidet.
%
%   Option is the first of its name in the checked Options, or else has the default.

option_value(Option, Options) :-
    functor(Option, Name, 1),
    functor(Found, Name, 1),
    (   memberchk(Found, Options)
    ->  true
    ;   option(_, Name, _, Default, _, _),
        Default \== (-)
    ->  arg(1, Found, Default)
    ),
    Option = Found.

%!  option_flag(?Group:atom, ?Name:atom, -Type) is nondet.

option_flag(Group, Name, Type) :-
    option(Group, Name, Type, _, _, _).

%!  flag_help(+Group:atom, +Name:atom, -Placeholder:atom, -Help:string) is det.

flag_help(Group, Name, Placeholder, Help) :-
    once(option(Group, Name, Type, Default, Placeholder, Template)),
    (   type_property(Type, listed, Format-Arguments)
    ->  format(atom(Values), Format, Arguments)
    ;   Values = ''
    ),
    replaced('{values}', Values, Template, WithValues),
    replaced('{default}', Default, WithValues, Help).

replaced(Mark, Value, Template, Text) :-
    atomic_list_concat(Parts, Mark, Template),
    atomic_list_concat(Parts, Value, Atom),
    atom_string(Atom, Text).
