:- module(limits_child, []).
:- use_module(catalogue, [program_file/2]).

/** <module> The goals that scripts/bench-limits measures

tickprof is loaded by each goal, and called through `user`, since loading it is measured too.
*/

:- public load/0, open/0, accuracy/0, lines/0, memory/2, log/1.
:- dynamic fact/1, spent/2.

:- meta_predicate elapsed(0, -), for_seconds(+, 0).

elapsed(Goal, Milliseconds) :-
    get_time(Start),
    once(Goal),
    get_time(End),
    Milliseconds is 1000 * (End - Start).

for_seconds(Seconds, Goal) :-
    get_time(Start),
    once(( repeat, \+ \+ Goal, get_time(Now), Now - Start >= Seconds )).

load_tickprof :-
    user:use_module(library(tickprof)).

api(Goal) :-
    Call = user:Goal,
    call(Call).

load_program(Name) :-
    once(program_file(Name, File)),
    load_files(user:File, []).

calls(0) :- !.
calls(Count) :- leaf, Fewer is Count - 1, calls(Fewer).

leaf.

load :-
    elapsed(load_tickprof, Time),
    format("Loading the library: ~0f ms~n", [Time]).

open :-
    forall(between(1, 1000000, N), assertz(fact(N))),
    load_tickprof,
    elapsed(api(profinit), Time),
    format("profinit with a million facts: ~1f ms~n", [Time]).

phase(calls) :- calls(300000), leaf.
phase(builtins) :- numlist(1, 30000, List), forall(between(1, 10, _), msort(List, _)), leaf.
phase(backtracking) :- \+ ( between(1, 600, X), between(1, 600, Y), X == Y, X == 0 ).
phase(collection) :-
    numlist(1, 200000, Live), garbage_collect, garbage_collect, length(Live, _), leaf.

timed_phase(Name) :-
    statistics(cputime, Start),
    phase(Name),
    statistics(cputime, End),
    Seconds is End - Start,
    assertz(spent(Name, Seconds)).

accuracy :-
    load_tickprof,
    Names = [calls, builtins, backtracking, collection],
    api(( profinit([sample_rate(1000)]), profon )),
    for_seconds(10.2, forall(member(Name, Names), timed_phase(Name))),
    api(( profend, prof_summary(latest, Summary), prof_rows(latest, [by(clause)], Rows) )),
    aggregate_all(sum(Seconds), spent(_, Seconds), Whole),
    format("Shares at ~D ticks, against the kernel's clock:~n", [Summary.ticks]),
    forall(nth1(Number, Names, Name), print_share(Name, Number, Rows, Summary.seconds, Whole)).

print_share(Name, Number, Rows, Sampled, Whole) :-
    aggregate_all(sum(Seconds), spent(Name, Seconds), Spent),
    once(( member(Row, Rows), _{predicate:_:phase/1, clause:Number, total:Total} :< Row )),
    Share is 100 * Total / Sampled,
    Truth is 100 * Spent / Whole,
    format("  ~w~t~16|~1f% against ~1f%~n", [Name, Share, Truth]).

two_lines :-
    timed_phase(calls),
    timed_phase(backtracking),
    leaf.

lines :-
    load_tickprof,
    api(( profinit([sample_rate(1000)]), profon )),
    for_seconds(4, two_lines),
    api(( profend, prof_summary(latest, Summary), prof_rows(latest, [by(line)], Rows) )),
    predicate_property(two_lines, line_count(Head)),
    First is Head + 1,
    once(( member(Row, Rows), _{predicate:_:two_lines/0, line:First, total:Total} :< Row )),
    aggregate_all(sum(Seconds), spent(calls, Seconds), Spent),
    aggregate_all(sum(Seconds), spent(_, Seconds), Whole),
    format("The first of two calls in a clause, at ~D ticks: ~1f% against ~1f%~n",
           [Summary.ticks, 100 * Total / Summary.seconds, 100 * Spent / Whole]).

memory(Program, Rate) :-
    load_tickprof,
    load_program(Program),
    for_seconds(2, api(main)),
    resident_kilobytes(Before),
    api(( profinit([sample_rate(Rate)]), profon )),
    for_seconds(8, api(main)),
    resident_kilobytes(After),
    Added is (After - Before) / 1024,
    format("Memory added by recording ~w at ~D Hz: ~1f MB~n", [Program, Rate, Added]).

resident_kilobytes(Kilobytes) :-
    read_file_to_string('/proc/self/statm', Text, []),
    split_string(Text, " ", "", [_, Pages|_]),
    number_string(Count, Pages),
    Kilobytes is 4 * Count.

log(Program) :-
    load_tickprof,
    load_program(Program),
    api(( profinit, profon )),
    for_seconds(10, api(main)),
    api(profoff),
    elapsed(with_output_to(string(_), api(showprofres)), Time),
    api(( prof_log(Log), prof_summary(Log, Summary), prof_rows(Log, [by(instruction)], Rows) )),
    size_file(Log, Bytes),
    PerSample is Bytes / Summary.ticks,
    Unknown is 100 - 100 * Summary.accounted / Summary.ticks,
    aggregate_all(sum(Ticks), ( member(Row, Rows), _{kind:code, ticks:Ticks} :< Row ), Known),
    aggregate_all(sum(Ticks), ( member(Row, Rows), _{kind:unknown, ticks:Ticks} :< Row ), Not),
    Share is 100 * Known / (Known + Not),
    format("10 s of ~w: ~1f bytes a sample, ~2f% unknown, instruction known in ~0f%, \c
            showprofres ~0f ms~n", [Program, PerSample, Unknown, Share, Time]).
