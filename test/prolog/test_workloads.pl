:- module(test_workloads, []).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/sampling).
:- use_module(support/stopwatch).

/* At 4,000 independent ticks a share's standard deviation is at most 0.8 points, so the
   4 points allowed against a measured truth are five deviations. */

:- forall(member(Name, [bias, gc_implicit, hot_clause, mutual_tail, threads]),
          load_workload(Name)).
:- load_files(golomb:'../bench/programs/golomb', [if(not_loaded)]).

:- meta_predicate
    with_gc_thread(+, 0).

% A workload's predicates exist only once the directives above have run.
run(Workload) :-
    Workload:main.

collecting(Seconds) :-
    statistics(garbage_collection, [_, _, Milliseconds|_]),
    Seconds is Milliseconds / 1000.

with_gc_thread(Wanted, Goal) :-
    current_prolog_flag(gc_thread, Usual),
    setup_call_cleanup(set_prolog_gc_thread(Wanted), Goal, set_prolog_gc_thread(Usual)).

:- dynamic litter/1.

make_litter(atom_gc) :-
    forall(between(1, 200000, N), atom_concat(litter, N, _)).
make_litter(clause_gc) :-
    forall(between(1, 20, _),
           ( forall(between(1, 10000, N), assertz(litter(N))), retractall(litter(_)) )).

must_have_row(Kind, Thread) :-
    with_gc_thread(Thread, sampled(make_litter(Kind), 2000, [sample_rate(5000)], Profile)),
    share(Profile, [], _{kind:Kind}, self, Share),
    between_bounds(0.001, 0.95, Share).

:- begin_tests(workloads).

test(many_cheap_calls_get_the_share_that_they_took) :-
    sampled(( timed(many, bias:many_calls), timed(one, bias:one_call) ), 4000, [], Profile),
    taken(many, Many),
    taken(one, One),
    Truth is Many / (Many + One),
    share(Profile, [], _{predicate:bias:loop/1}, total, Share),
    between_bounds(Truth - 0.04, Truth + 0.04, Share).

test(mutual_tail_calls_share_the_time) :-
    sampled(mutual_tail:run(4000000), 2000, [], Profile),
    forall(member(Name, [ping, pong]),
           ( share(Profile, [hide(builtins)], _{predicate:mutual_tail:Name/1}, self, Share),
             between_bounds(0.35, 0.65, Share)
           )).

% How near a half it is depends on the machine's speed with big integers.
test(a_rare_clause_gets_its_large_share) :-
    sampled(run(hot_clause), 2000, [], Profile),
    share(Profile, [by(clause)], _{predicate:hot_clause:op/2, clause:3}, total, Rare),
    share(Profile, [], _{predicate:hot_clause:op/2}, total, All),
    between_bounds(0.25, 0.8, Rare),
    between_bounds(0.6, 1, Rare / All).

test(work_in_other_threads_leads, Leader == threads:crunch/1) :-
    sampled(run(threads), 1000, [], Profile),
    prof_rows(Profile, [], [First|_]),
    Leader = First.predicate,
    share(Profile, [], _{predicate:Leader}, total, Share),
    between_bounds(0.9, 1, Share).

test(garbage_collection_gets_the_share_that_it_took) :-
    collecting(Before),
    sampled(timed(all, run(gc_implicit)), 4000, [], Profile),
    collecting(After),
    taken(all, Seconds),
    Truth is (After - Before) / Seconds,
    share(Profile, [], _{kind:gc}, self, Collecting),
    share(Profile, [], _{kind:shift}, self, Shifting),
    % statistics/2 includes the stack shifts that a collection makes.
    between_bounds(Truth - Shifting - 0.04, Truth + 0.04, Collecting),
    share(Profile, [], _{predicate:gc_implicit:litter/1}, total, Cause),
    between_bounds(0.8, 1, Cause).

test(collections_in_the_gc_thread_get_their_rows, forall(member(Kind, [atom_gc, clause_gc]))) :-
    must_have_row(Kind, true).

test(collections_without_the_gc_thread_get_their_rows,
     forall(member(Kind, [atom_gc, clause_gc]))) :-
    must_have_row(Kind, false).

test(a_constraint_search_is_all_but_fully_explained) :-
    sampled(run(golomb), 3000, [], Profile),
    share(Profile, [], _{kind:unknown}, self, Unknown),
    between_bounds(0, 0.01, Unknown).

:- end_tests(workloads).
