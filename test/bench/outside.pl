:- module(outside, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(tickprof)).
:- use_module('../../prolog/tickprof/attach/tracer', [tracer_log/2, with_tracer/5]).
:- use_module('../prolog/support/attaching', [kill_tracers/2, with_target/3]).
:- use_module('../prolog/support/child').
:- use_module(catalogue, [program_file/2]).

/** <module> How attaching compares with recording from inside, and whether it does harm
*/

:- public shares/1, kills/0.

ask(Child, Goal, Seconds) :-
    flag(outside, Number, Number + 1),
    format(string(Order), "~q.~n", [Number-Goal]),
    send_to_child(Child, Order),
    format(string(Start), "took(~d, ", [Number]),
    await_output(Child, Start),
    child_output(Child, Output),
    once(sub_string(Output, Before, _, _, Start)),
    sub_string(Output, Before, _, 0, Reply),
    term_string(took(_, Seconds), Reply).

shares(Program) :-
    program_file(Program, File),
    Run = ( get_time(Start), once(( repeat, once(main), get_time(Now), Now - Start > 4 )) ),
    with_target(obey, Child,
                ( ask(Child, ( consult(File), main ), _),
                  with_tracer(Child.pid, 60, [sample_rate(2000)], Tracer, ask(Child, Run, _)),
                  tracer_log(Tracer, Outer),
                  atom_concat(Outer, '_inside', Inner),
                  ask(Child, use_module(library(tickprof)), _),
                  ask(Child, ( profinit([file(Inner), sample_rate(2000)]), profon, Run, profend ), _)
                )),
    largest_difference(predicate, Outer, Inner, ByPredicate),
    largest_difference(line, Outer, Inner, ByLine),
    aggregate_all(sum(Percent), self_percent(predicate, Outer, "<unknown>"-_, Percent), Unknown),
    format("~w from outside: predicates within ~1f points, lines within ~1f, ~2f% unknown~n",
           [Program, ByPredicate, ByLine, Unknown]).

largest_difference(Unit, First, Second, Largest) :-
    findall(Key-Percent, self_percent(Unit, First, Key, Percent), Ours),
    findall(Key-Less, ( self_percent(Unit, Second, Key, Percent), Less is -Percent ), Theirs),
    aggregate_all(max(Size),
                  ( ( member(Key-_, Ours) ; member(Key-_, Theirs) ),
                    aggregate_all(sum(Part), ( member(Key-Part, Ours) ; member(Key-Part, Theirs) ), Sum),
                    Size is abs(Sum)
                  ),
                  Largest).

self_percent(Unit, Log, Name-Line, Percent) :-
    prof_summary(Log, Summary),
    prof_rows(Log, [by(Unit)], Rows),
    member(Row, Rows),
    _{name:Name, self:Self} :< Row,
    ( get_dict(line, Row, Line) -> true ; Line = none ),
    Percent is 100 * Self / Summary.seconds.

kills :-
    with_target(count_signals, Child, kill_tracers(Child, 2000)),
    writeln("The target ran on, and got its signal, after each of 2,000 tracers was killed").
