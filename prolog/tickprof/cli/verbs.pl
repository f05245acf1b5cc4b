:- module(tickprof_verbs,
          [ verb/4,                     % ?Verb, ?Operands, ?Summary, ?Flags
            verb_action/2,              % ?Verb, ?Action
            short_flag/2,               % ?Name, ?Letter
            verb_flag/3,                % ?Verb, ?Name, ?Type
            verb_flag/5                 % ?Verb, ?Name, ?Type, ?Placeholder, ?Help
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../base/option_table', [flag_help/4, option_flag/3]).
:- use_module('../base/view_table', [view_property/3]).

/** <module> The verbs, each declared once: the table behind the parser, the help and the calls
*/

%   verb(?Verb, ?Operands, ?Summary, ?Flags, ?Action)
%
%   Flags are names of options, or of their groups, in base/option_table.pl. Action is
%   File:Call in cli/. Call's arguments name its inputs, among `verb`, `operands` and
%   `options`, and the exit status is one more argument. cli.pl itself carries out `run`
%   and `test`.

verb(run, 'PROGRAM [-- ARGUMENT...]', "profile a program, and report on standard error",
     [program, recording, presentation, selection, project], none).
verb(test, 'FILE...', "run the plunit tests of these files, and report their coverage",
     [gate, tracefile, project, count, file, overwrite, dir, top], none).
verb(attach, 'PID', "record a Prolog that is already running, and report",
     [seconds, file, overwrite, dir, time, sample_rate, threads, max_size, presentation, selection,
      sources],
     attach:attach_verb(operands, options)).
verb(dump, 'PID', "print the stack of each thread of a running Prolog",
     [dump, sources], dump:dump_verb(operands, options)).
verb(top, 'PID', "show what a running Prolog is busy with, live",
     [live, seconds, time, sample_rate, threads, by, sort, hide, top, sources],
     top:top_verb(operands, options)).
verb(Verb, 'LOG...', Summary, Flags, reading:view_verb(verb, operands, options)) :-
    view_property(_, verb, verb(Verb, Summary, Flags)).
verb(slice, 'LOG...', "list the counted clauses, and the runs that entered each",
     [table, top], reading:slice_verb(operands, options)).
verb(dice, '--failing=LOG [PASSING_LOG...]', "rank clauses by the failing runs that entered them",
     [outcomes, table, top], reading:dice_verb(operands, options)).
verb(export, '--format=FORMAT LOG...', "write a flame graph, or another tool's format",
     [export, hide, selection, sources, project, tracefile], reading:export_verb(operands, options)).
verb(merge, '--output=FILE LOG...', "write one log that holds the runs of many",
     [merge], reading:merge_verb(operands, options)).
verb(diff, 'OLD NEW | --old LOG... --new LOG...', "show what became slower or faster",
     [diff, comparison, hide, top, selection], diff:diff_verb(operands, options)).

%!  verb(?Verb:atom, ?Operands:atom, ?Summary:string, ?Flags:list(atom)) is nondet.

verb(Verb, Operands, Summary, Flags) :-
    verb(Verb, Operands, Summary, Flags, _).

%!  verb_action(?Verb:atom, ?Action:compound) is nondet.

verb_action(Verb, File:Call) :-
    verb(Verb, _, _, _, File:Call).

%!  verb_flag(?Verb:atom, ?Name:atom, ?Type) is nondet.
%!  verb_flag(?Verb:atom, ?Name:atom, ?Type, ?Placeholder:atom, ?Help:string) is nondet.
%
%   Verb takes the option Name as a flag.

verb_flag(Verb, Name, Type) :-
    verb_option(Verb, _, Name, Type).

verb_flag(Verb, Name, Type, Placeholder, Help) :-
    verb_option(Verb, Group, Name, Type),
    flag_help(Group, Name, Placeholder, Help).

verb_option(Verb, Group, Name, Type) :-
    verb(Verb, _, _, Flags),
    member(Flag, Flags),
    ( Group = Flag ; Name = Flag ),
    option_flag(Group, Name, Type).

%!  short_flag(?Name:atom, ?Letter:atom) is nondet.

short_flag(goal, g).
short_flag(output, o).
