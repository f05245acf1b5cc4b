:- module(tickprof_cli_attach,
          [ attach_verb/3,              % +Operands, +Options, -Status
            source_options/3,           % +Process, +Options, -Mapped
            operand_process/2           % +Operands, -Process
          ]).
:- use_module(library(lists), [append/3]).
:- use_module(library(option), [option/3]).
:- use_module('../attach/tracer', [await_tracer/1, tracer_log/2, with_tracer/5]).
:- use_module('../base/foreign', ['$tickprof_hold_root'/2]).
:- use_module('../base/probe', [must_have_recorder/0]).
:- use_module(arguments, [usage_error/1]).
:- autoload(reading, [view_verb/4]).

/** <module> tickprof attach: record a running Prolog, and report
*/

%!  attach_verb(+Operands:list(atom), +Options:list, -Status:nonneg) is det.

attach_verb(Operands, Options, Status) :-
    operand_process(Operands, Process),
    option(seconds(Seconds), Options, 1.0e9),
    source_options(Process, Options, Mapped),
    catch(with_tracer(Process, Seconds, Options, Tracer, await_interrupt(Process, Tracer)),
          recorded(Tracer),
          true),
    on_signal(int, _, default),
    tracer_log(Tracer, Log),
    view_verb(report, [Log], Mapped, Status),
    (   Mapped == Options
    ->  true
    ;   format(user_error,
               "tickprof: its sources lie under another root. To read the log later, add \c
                --source-map=/=/proc/~d/root while it runs, or name a copy of them.~n", [Process])
    ).

%!  source_options(+Process:positive_integer, +Options:list, -Mapped:list) is det.
%
%   Mapped also finds sources under the root of Process. That is held open, since it may end first.

source_options(Process, Options, Mapped) :-
    (   '$tickprof_hold_root'(Process, Descriptor)
    ->  format(atom(Root), '/proc/self/fd/~d', [Descriptor]),
        append(Options, [source_map((/)=Root)], Mapped)
    ;   Mapped = Options
    ).

await_interrupt(Process, Tracer) :-
    nb_setval(tickprof_tracer, Tracer),
    on_signal(int, _, interrupt),
    format(user_error, "tickprof: recording process ~d. Ctrl-C ends it.~n", [Process]),
    await_tracer(Tracer).

interrupt(_Signal) :-
    nb_getval(tickprof_tracer, Tracer),
    throw(recorded(Tracer)).

%!  operand_process(+Operands:list(atom), -Process:positive_integer) is det.

operand_process(Operands, Process) :-
    must_have_recorder,
    (   Operands = [Word],
        atom_number(Word, Process),
        integer(Process),
        between(1, 0x7fffffff, Process)
    ->  true
    ;   usage_error(missing('the id of one process'))
    ).
