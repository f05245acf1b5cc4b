:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/profile/counts', [profile_counts/2]).
:- use_module('../../prolog/tickprof/rows/goal_counts', [callee_sites/3]).
:- use_module('../../prolog/tickprof/stacks/counted_goals', [counted_goals/2]).
:- use_module(support/child).
:- use_module(support/counting).
:- use_module(support/programs, [must_equal/2]).

/** <module> The level `goals`, from the counters to the reports
*/

:- begin_tests(goal_counts).

program([ "sign(X, S) :-",
          "    (   X > 0",
          "    ->  S = plus",
          "    ;   X < 0",
          "    ->  S = minus",
          "    ;   S = zero",
          "    ).",
          "main :-",
          "    findall(X, ( between(1, 9, X),",
          "                 odd(X) ), Xs),",
          "    forall(member(X, Xs),",
          "           sign(X, _)),",
          "    \\+ ( odd(2),",
          "         sign(0, _) ),",
          "    maplist(odd, [1]).",
          "odd(X) :- X mod 2 =:= 1."
        ]).

% Each query has a log of its own.
with_logs(Queries, Logs, Goal) :-
    program(Lines),
    with_counted(goals, Lines, Module,
                 with_directory(Directory,
                                ( maplist(logged(Directory, Module), Queries, Logs), Goal ))).

logged(Directory, Module, Query, Log) :-
    profinit([dir(Directory)]),
    once(Module:Query),
    profend,
    prof_log(Log).

fields(Keys, Rows, Lists) :-
    findall(Values, ( member(Row, Rows), maplist(field(Row), Keys, Values) ), Lists).

field(Row, Key, Value) :-
    get_dict(Key, Row, Value).

test(each_goal_has_its_line_calls_and_successes) :-
    with_logs([main], Logs, ( prof_load(Logs, Profile), counted_goals(Profile, Goals) )),
    fields([line, calls, successes], Goals, Found),
    must_equal(Found, [ [2, 5, 5], [3, 5, 5], [4, 0, 0], [5, 0, 0], [6, 0, 0], [9, 1, 1], [9, 1, 9],
                        [10, 9, 5], [11, 1, 1], [11, 1, 5], [12, 5, 5], [13, 1, 0], [14, 0, 0],
                        [15, 1, 1], [16, 11, 6]
                      ]).

test(coverage_lists_what_never_ran) :-
    with_logs([main, sign(0, _)], Logs, prof_rows(Logs, [view(coverage)], [File|Gaps])),
    fields([goals, goals_run, branches, branches_run], [File], Figures),
    must_equal(Figures, [[15, 13, 3, 2]]),
    fields([coverage, line], Gaps, Found),
    must_equal(Found, [[branch_never_run, 5], [goal_never_run, 14]]).

test(lcov_has_goals_and_branches) :-
    with_logs([main], [Log],
              ( atom_concat(Log, '.info', Path),
                prof_export(Log, lcov, Path),
                read_file_to_string(Path, Text, [])
              )),
    split_string(Text, "\n", "", Lines),
    subtract(["DA:3,5", "DA:5,0", "DA:10,9", "BRDA:1,1,0,5", "BRDA:1,1,1,0", "BRDA:1,1,2,0"],
             Lines, Missing),
    must_equal(Missing, []).

test(a_dice_finds_the_branch) :-
    with_logs([sign(1, _), sign(0, _), sign(-1, _)], [Plus, Zero, Minus],
              prof_dice([Plus, Zero], [Minus], [First|_])),
    fields([line, goal, suspicion], [First], Found),
    must_equal(Found, [[5, "=/2", 1.0]]).

test(a_predicate_that_a_closure_calls_has_no_known_arcs, Names == [sign]) :-
    with_logs([main], Logs,
              ( prof_load(Logs, Profile),
                counted_goals(Profile, Goals),
                profile_counts(Profile, Counts)
              )),
    callee_sites(Counts, Goals, Sites),
    findall(Name, gen_assoc(_:Name/_, Sites, _), Names).

:- end_tests(goal_counts).
