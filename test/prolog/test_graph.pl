:- module(test_graph, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nextto/3, sum_list/2]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module(library(plunit)).
:- use_module(library(random), [random_between/3, random_member/2]).
:- use_module('../../prolog/tickprof').
:- use_module(support/known_logs).
:- use_module(support/known_stacks).

graph(Stacks, Rows) :-
    stacks_profile(Stacks, Profile),
    prof_rows(Profile, [view(graph)], Rows).

named(Rows, Name, Row) :-
    once(( member(Row, Rows), get_dict(name, Row, Name) )).

% Arcs has Name-Self-Total, in milliseconds, for each row under the key Side of an entry.
arcs(Rows, Name, Side, Arcs) :-
    named(Rows, Name, Row),
    get_dict(Side, Row, Ends),
    maplist(figures, Ends, Arcs).

figures(Row, Row.name-Self-Total) :-
    Self is round(Row.self * 1000),
    Total is round(Row.total * 1000).

two_cycles([2-[main, p, q, p], 3-[main, x, y, x, y], 4-[main, x, y, x, leaf], 1-[main]]).

random_stacks(Seed, Frames, Stacks) :-
    set_random(seed(Seed)),
    findall(Ticks-Stack,
            ( between(1, 25, _),
              random_between(1, 4, Ticks),
              random_between(1, 9, Depth),
              length(Stack, Depth),
              maplist(random_frame(Frames), Stack)
            ),
            Stacks).

random_frame(Frames, Frame) :-
    random_member(Frame, Frames).

every_kind_of_frame([ a, b, c, d, calling(a, b), calling(c, system(catch)), library(map), gap,
                      system(catch), system(is), system('$wakeup'), system(load_files),
                      system(call_continuation), system('<meta-call>'), toplevel(run),
                      profiler(profon), goal, calling(b, system(load_files))
                    ]).

must_be_within(Whole, Row) :-
    figures(Row, _-Self-Total),
    assertion(( Self =< Total, Total =< Whole )),
    forall(( member(Side, [parents, children]), get_dict(Side, Row, Arcs), member(Arc, Arcs) ),
           must_be_within(Total, Arc)).

self_sum(Rows, Sum) :-
    aggregate_all(sum(Self),
                  ( member(Row, Rows), \+ get_dict(members, Row, _), figures(Row, _-Self-_) ),
                  Sum).

ticks_with_call(Stacks, Caller, Callee, Sum) :-
    aggregate_all(sum(Ticks), ( member(Ticks-Stack, Stacks), once(nextto(Caller, Callee, Stack)) ),
                  Sum).

:- begin_tests(graph).

test(arcs_are_measured) :-
    graph([1-[main, a, shared], 6-[main, b, shared], 2-[main, b, shared, leaf]], Rows),
    assertion(arcs(Rows, "shared/0", parents, ["b/0"-6-8, "a/0"-1-1])),
    assertion(arcs(Rows, "shared/0", children, ["leaf/0"-2-2])),
    assertion(arcs(Rows, "main/0", children, ["b/0"-0-8, "a/0"-0-1])).

test(root_is_spontaneous, Parents == ["<spontaneous>"-3-3, "b/0"-1-1]) :-
    graph([3-[a], 1-[b, a]], Rows),
    arcs(Rows, "a/0", parents, Parents).

test(direct_recursion_counts_once_and_is_no_cycle) :-
    graph([3-[a, a, a, a]], Rows),
    assertion(( Rows = [Row], \+ get_dict(cycle, Row, _) )),
    assertion(arcs(Rows, "a/0", children, ["a/0"-3-3])).

test(heaviest_cycle_is_number_one, Members == ["p/0"-2, "q/0"-2, "x/0"-1, "y/0"-1]) :-
    two_cycles(Stacks),
    graph(Stacks, Rows),
    findall(Name-Cycle, ( member(Row, Rows), _{name:Name, cycle:Cycle, predicate:_} :< Row ), All),
    msort(All, Members).

test(whole_cycle_has_an_entry) :-
    two_cycles(Stacks),
    graph(Stacks, Rows),
    Name = "<cycle 1 as a whole>",
    assertion(( named(Rows, Name, Row), figures(Row, _-3-7) )),
    assertion(arcs(Rows, Name, parents, ["main/0"-0-7])),
    assertion(arcs(Rows, Name, children, ["leaf/0"-4-4])),
    assertion(arcs(Rows, Name, members, ["y/0"-3-7, "x/0"-0-7])).

test(printed, forall(member(Text, [ "[1] 100.0 10.0 0.010 main/0", "<spontaneous>",
                                    "70.0 30.0 0.007 <cycle 1 as a whole>", "= q/0 <cycle 2>"
                                  ]))) :-
    two_cycles(Stacks),
    stacks_profile(Stacks, Profile),
    report_lines(Profile, [view(graph)], Lines),
    has_line(Lines, Text).

test(resumed_work_has_no_false_arc) :-
    graph([2-[a, b, system(call_continuation), a]], Rows),
    assertion(arcs(Rows, "b/0", children, ["<resumed>"-0-2])),
    assertion(\+ ( member(Row, Rows), get_dict(cycle, Row, _) )).

test(arcs_of_random_stacks, forall(between(1, 10, Seed))) :-
    Names = [a, b, c, d, e],
    random_stacks(Seed, Names, Stacks),
    graph(Stacks, Rows),
    findall(Caller-Callee-Ticks,
            ( member(Caller, Names), member(Callee, Names),
              ticks_with_call(Stacks, Caller, Callee, Ticks), Ticks > 0
            ),
            Expected),
    findall(Caller-Callee-Ticks,
            ( member(Row, Rows), _{predicate:(_:Caller/0), children:Arcs} :< Row,
              member(Arc, Arcs), get_dict(predicate, Arc, _:Callee/0), figures(Arc, _-_-Ticks)
            ),
            Found),
    assertion(msort(Found, Expected)).

test(no_time_is_lost_or_counted_twice, forall(between(1, 15, Seed))) :-
    every_kind_of_frame(Frames),
    random_stacks(Seed, Frames, Running),
    append(Running, [2-shift], Stacks),
    pairs_keys(Stacks, Counts),
    sum_list(Counts, Whole),
    stacks_profile(Stacks, Profile),
    forall(( member(Hide, [none, builtins, libraries]),
             member(View, [ view(tree), view(graph), by(predicate), by(clause), by(line),
                            by(module), by(file), by(thread), by(depth), by(instruction) ])
           ),
           ( prof_rows(Profile, [View, hide(Hide)], Rows),
             maplist(must_be_within(Whole), Rows),
             self_sum(Rows, Sum),
             assertion(View-Hide-Sum == View-Hide-Whole)
           )).

:- end_tests(graph).
