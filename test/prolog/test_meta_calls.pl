:- module(test_meta_calls, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(programs/meta_callers, []).
:- use_module(support/sampling).

case(Kind, Name) :-
    current_predicate(meta_callers:Name/1),
    atomic_list_concat([Kind, _|_], '_', Name).

run_cases(Kind, When) :-
    forall(case(Kind, Name), run_case(Name, When)).

run_case(Name, When) :-
    call(meta_callers:Name, When),
    atom(Name).

% Has 15 ticks for each case, on average.
profile_of(Kind, When, Profile) :-
    aggregate_all(count, case(Kind, _), Cases),
    Ticks is 15 * Cases,
    sampled(forall(between(1, 3, _), run_cases(Kind, When)), Ticks, [], Profile).

shows(Profile, Options, Predicate) :-
    prof_rows(Profile, Options, Rows),
    once(( member(Row, Rows), _{predicate:Predicate} :< Row )).

% From version 9.2, findall/4 passes its goal on inside another, where the code does not lead to it.
is_elided(constant_findall, cleared) :-
    current_predicate('$bags':cleanup_bag/2).

must_recover(Kind, When, Predicate) :-
    profile_of(Kind, When, Profile),
    findall(Name,
            ( case(Kind, Name), \+ is_elided(Name, When),
              \+ shows(Profile, [focus(meta_callers:Name/1)], Predicate)
            ),
            Missed),
    assertion(Missed == []),
    assertion(\+ shows(Profile, [], meta_callers:wrong/1)).

:- begin_tests(meta_calls).

test(a_goal_in_the_code, forall(member(When, [kept, cleared]))) :-
    must_recover(constant, When, meta_callers:right/_).

test(the_goal_of_a_foreign_built_in, forall(member(When, [kept, cleared]))) :-
    must_recover(queried, When, meta_callers:right/_).

test(a_goal_in_a_slot, forall(member(When, [kept, cleared]))) :-
    must_recover(held, When, meta_callers:right/_).

test(a_goal_until_its_slot_is_cleared) :-
    must_recover(fleeting, kept, meta_callers:right/_).

test(the_goal_of_a_thread, forall(member(When, [kept, cleared]))) :-
    sampled(( meta_callers:started(When, Thread), thread_join(Thread) ),
            20, [], Profile),
    assertion(shows(Profile, [], meta_callers:repeated/1)).

test(the_goal_of_another_module, forall(member(When, [kept, cleared]))) :-
    must_recover(foreign, When, elsewhere:right/1).

test(never_a_goal_that_did_not_run, forall(member(When, [kept, cleared]))) :-
    profile_of(misleading, When, Profile),
    assertion(shows(Profile, [], meta_callers:spin/1)),
    assertion(\+ shows(Profile, [], meta_callers:wrong/1)).

:- end_tests(meta_calls).
