:- module(test_diff, []).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof/rows/diff').
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/known_logs).
:- use_module(support/known_stacks).
:- use_module(support/programs, [must_equal/2, write_lines/3]).

/** <module> Comparing two profiles
*/

verdicts(OldStacks, NewStacks, Options, Verdicts) :-
    maplist(stacks_profile, [OldStacks, NewStacks], [Old, New]),
    diff_rows(Old, New, Options, Rows),
    findall(Name-Verdict, ( member(Row, Rows), _{name:Name, verdict:Verdict} :< Row ), Verdicts).

:- begin_tests(known_logs).

test(verdicts, Verdicts == [ "<whole run>"-noise, "a/0"-slower, "b/0"-faster, "new/0"-slower,
                             "gone/0"-faster, "c/0"-noise, "rare/0"-noise
                           ]) :-
    verdicts([2000-[a], 2000-[b], 2000-[c], 50-[gone], 1-[rare]],
             [2400-[a], 1610-[b], 2100-[c], 60-[new], 5-[rare]], [], Verdicts).

test(libraries_count_for_their_caller, Verdicts == ["<whole run>"-slower, "a/0"-slower]) :-
    verdicts([900-[a]], [900-[a], 900-[a, library(l)]], [], Verdicts).

test(drift_widens_the_noise, [forall(member(Drift-Expected, [5-slower, 30-noise])), Found == Expected]) :-
    verdicts([2000-[a]], [2400-[a]], [drift(Drift)], [_-Found|_]).

test(figures_and_the_limit) :-
    maplist(stacks_profile, [[2000-[a]], [2500-[a], 500-[new]]], [Old, New]),
    diff_rows(Old, New, [], [_, A, Added]),
    must_equal([A.old, A.new, A.change, A.percent], [2.0, 2.5, 0.5, 25.0]),
    assertion(( is_regression(24, A), \+ is_regression(25, A), \+ is_regression(0, Added) )).

test(cautions, Texts == [ "the logs differ in their Prolog version: 9.0.4 against 9.2.9.",
                          "the logs differ in their flags: [last_call] against [optimise,last_call]."
                        ]) :-
    events_profile([end(0)], Old),
    events_profile([header([prolog_version(90209), flags([optimise, last_call])]), end(0)], New),
    diff_cautions(Old, Old, []),
    diff_cautions(Old, New, Texts).

:- end_tests(known_logs).

% The work is fixed in CPU time, so that a busy machine does not change it.
program([ "first(T) :- statistics(cputime, S), repeat, statistics(cputime, N), N - S > T, !.",
          "second(T) :- statistics(cputime, S), repeat, statistics(cputime, N), N - S > T, !."
        ]).

record(Directory, Log-Goal) :-
    run_tickprof([run, '--sample-rate=5000', '--file', Log, '-g', Goal, 'p.pl'], Directory, _).

:- begin_tests(real_runs).

test(the_same_passes_and_a_fifth_more_fails) :-
    program(Lines),
    with_directory(Directory,
                   ( directory_file_path(Directory, 'p.pl', File),
                     write_lines(File, Lines, []),
                     maplist(record(Directory), [ old-'first(2), second(1)', again-'first(2), second(1)',
                                                  slow-'first(2.4), second(1)'
                                                ]),
                     run_tickprof([diff, '--fail-above=10', old, again], Directory, Same),
                     run_tickprof([diff, '--fail-above=15', old, slow], Directory, Slower)
                   )),
    must_equal(Same.status-Same.err, exit(0)-""),
    must_equal(Slower.status, exit(1)),
    assertion(contains(Slower.err, "first/1 (+")),
    assertion(\+ contains(Slower.err, "second/1")),
    text_lines(Slower.out, Table),
    assertion(has_line(Table, "slower first/1 p.pl:1")).

:- end_tests(real_runs).
