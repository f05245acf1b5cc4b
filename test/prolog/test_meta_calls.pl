:- module(test_meta_calls, []).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(programs/meta_callers, []).
:- use_module(support/sampling).

case(Kind, Name, When) :-
    Head =.. [Kind, Name, _],
    clause(meta_callers:Head, _),
    member(When, [kept, cleared]).

profile_of(Kind, Name, When, Profile) :-
    sampled(forall(between(1, 10, _), call(meta_callers:Kind, Name, When)), 20, [], Profile).

% The part of the counting that has Predicate among its callers. No collection happens there.
part_under(Profile, Predicate, Part) :-
    Counting = _{predicate:(meta_callers:count/1)},
    share(Profile, [], Counting, self, All),
    (   shows(Profile, Predicate)
    ->  share(Profile, [focus(Predicate)], Counting, self, Under)
    ;   Under = 0
    ),
    Part is Under / max(All, 1.0e-9).

shows(Profile, Predicate) :-
    prof_rows(Profile, [], Rows),
    once(( member(Row, Rows), _{predicate:Predicate} :< Row )).

must_recover(Kind, Name, When, Predicate) :-
    profile_of(Kind, Name, When, Profile),
    assertion(shows(Profile, Predicate)),
    part_under(Profile, Predicate, Part),
    between_bounds(0.7, 1.001, Part),
    assertion(\+ shows(Profile, meta_callers:wrong/1)).

:- begin_tests(meta_calls).

test(a_goal_in_the_code, forall(case(constant, Name, When))) :-
    must_recover(constant, Name, When, meta_callers:right/_).

test(a_goal_in_a_slot, forall(case(held, Name, When))) :-
    must_recover(held, Name, When, meta_callers:right/_).

test(a_goal_until_its_slot_is_cleared, forall(case(fleeting, Name, kept))) :-
    must_recover(fleeting, Name, kept, meta_callers:right/_).

test(the_goal_of_another_module, forall(case(foreign, Name, When))) :-
    must_recover(foreign, Name, When, elsewhere:right/1).

test(never_a_goal_that_did_not_run, forall(case(misleading, Name, When))) :-
    profile_of(misleading, Name, When, Profile),
    assertion(shows(Profile, meta_callers:spin/1)),
    assertion(\+ shows(Profile, meta_callers:wrong/1)).

:- end_tests(meta_calls).
