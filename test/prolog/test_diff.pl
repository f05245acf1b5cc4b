:- module(test_diff, []).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof/profile/profile', [profile_of/3]).
:- use_module('../../prolog/tickprof/analysis/diff').
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/known_logs).
:- use_module(support/known_stacks).
:- use_module(support/programs, [must_equal/2, write_lines/3]).

/** <module> Comparing two profiles
*/

:- meta_predicate with_runs(+, -, 0).

verdicts(OldStacks, NewStacks, Options, Verdicts) :-
    run_verdicts([OldStacks], [NewStacks], Options, Verdicts).

run_verdicts(OldRuns, NewRuns, Options, Verdicts) :-
    maplist(maplist(stacks_profile), [OldRuns, NewRuns], [Old, New]),
    diff_rows(Old, New, Options, Rows),
    findall(Name-Verdict, ( member(Row, Rows), _{name:Name, verdict:Verdict} :< Row ), Verdicts).

% A run in which the machine takes Speed times as long, and a/0 and b/0 so many times their share.
quarters(A-B, Speed, [TicksA-[a], TicksB-[b], Ticks-[c], Ticks-[d]]) :-
    Ticks is round(500 * Speed),
    TicksA is round(A * Ticks),
    TicksB is round(B * Ticks).

marked(Factors, Speeds, Marked) :-
    maplist(quarters(1-1), [1.0, 1.1, 0.9, 1.05, 0.95], Old),
    maplist(quarters(Factors), Speeds, New),
    run_verdicts(Old, New, [], Verdicts),
    findall(Name-Verdict, ( member(Name-Verdict, Verdicts), Verdict \== noise ), Marked).

program_profile(Status, Events, Profile) :-
    events_profile([file(1, '/p.pl', Status), predicate(1, user:p/0, [file(1), line(1)])|Events],
                   Profile).

version_profile(Hash, Profile) :-
    program_profile(hash(Hash), [end(0)], Profile).

allocation_profile(Bytes, Profile) :-
    program_profile(unreadable, [goal(1, 1, 1, 1, q/1, 1/1, 0, Bytes), end(1)], Timed),
    profile_of(Timed, [measure(allocation)], Profile).

calls_profile(Calls, Profile) :-
    program_profile(unreadable,
                    [ predicate(2, user:q/0), count(1, 0, 1, 1, calls, [calls(7)]),
                      count(2, 0, 1, 2, calls, [calls(Calls)]), end(1)
                    ],
                    Profile).

:- begin_tests(known_logs).

test(the_machine_is_told_from_the_code,
     [ forall(member(case(Factors, Speeds, Expected),
                     [ case(1-1, [1.2, 1.3, 1.25, 1.15, 1.2], []),
                       case(1-1, [1, 1, 3, 1, 1], []),
                       case(1.3-1, [1.0, 1.1, 0.9, 1.05, 0.95], ["a/0"-slower]),
                       case(1-0.3, [1.15, 1.2, 1.1, 1.15, 1.15], ["b/0"-faster])
                     ])),
       Marked == Expected
     ]) :-
    marked(Factors, Speeds, Marked).

test(a_few_uneven_runs_still_show_a_large_change,
     [forall(member(Factor-Expected, [1.5-noise, 14-slower])), Found == Expected]) :-
    findall([Ticks-[a]], member(Ticks, [850, 1000, 1150]), Old),
    findall([Ticks-[a]], ( member(Usual, [800, 1000, 1200]), Ticks is round(Factor * Usual) ), New),
    run_verdicts(Old, New, [], [_-Found|_]).

test(one_heavy_sample_decides_nothing, Verdict == noise) :-
    Program = [ thread(1, main), predicate(1, user:p/0), predicate(2, user:q/0),
                register(100, 40, asserted(1)), site(2, 100), register(200, 40, asserted(2)),
                site(3, 200), times(500, sample([2])), times(5000, sample([3]))
              ],
    events_profile(Program, Old),
    append(Program, [sample([2], [weight(400000)])], Stalled),
    events_profile(Stalled, New),
    diff_rows(Old, New, [], Rows),
    once(( member(Row, Rows), _{name:"p/0", verdict:Verdict} :< Row )).

test(totals_can_be_compared, Self-Total == noise-slower) :-
    Old = [1000-[a], 1000-[a, b], 2000-[c], 2000-[d]],
    New = [1000-[a], 2500-[a, b], 2000-[c], 2000-[d]],
    verdicts(Old, New, [], Selves),
    verdicts(Old, New, [compare(total)], Totals),
    memberchk("a/0"-Self, Selves),
    memberchk("a/0"-Total, Totals).

test(verdicts, Verdicts == [ "<whole run>"-noise, "a/0"-slower, "b/0"-faster, "new/0"-slower,
                             "gone/0"-faster, "c/0"-noise, "rare/0"-noise
                           ]) :-
    verdicts([2000-[a], 2000-[b], 2000-[c], 50-[gone], 1-[rare]],
             [2400-[a], 1610-[b], 2100-[c], 60-[new], 5-[rare]], [drift(5)], Verdicts).

test(libraries_count_for_their_caller, Verdicts == ["<whole run>"-slower, "a/0"-slower]) :-
    verdicts([900-[a]], [900-[a], 900-[a, library(l)]], [drift(5)], Verdicts).

test(drift_widens_the_noise, [forall(member(Drift-Expected, [5-slower, 30-noise])), Found == Expected]) :-
    verdicts([2000-[a]], [2400-[a]], [drift(Drift)], [_-Found|_]).

test(figures_and_the_limit) :-
    maplist(stacks_profile, [[2000-[a]], [2500-[a], 500-[new]]], [Old, New]),
    diff_rows(Old, New, [drift(5)], [_, A, Added]),
    must_equal([A.old, A.new, A.change, A.percent], [2.0, 2.5, 0.5, 25.0]),
    assertion(( is_regression(24, A), \+ is_regression(25, A), \+ is_regression(0, Added) )).

test(cautions, Texts == [ "the logs differ in their Prolog version: 9.0.4 against 9.2.9.",
                          "the logs differ in their flags: [last_call] against [optimise,last_call]."
                        ]) :-
    events_profile([end(0)], Old),
    events_profile([header([prolog_version(90209), flags([optimise, last_call])]), end(0)], New),
    diff_cautions(Old, Old, [], []),
    diff_cautions(Old, New, [], Texts).

test(a_side_that_mixes_versions_is_named) :-
    maplist(version_profile, [1, 1, 2, 2], [One, Again, Two, Twice]),
    diff_cautions([One, Again], [Two, Twice], [], []),
    diff_cautions([One, Again], [Two, Again], [], [Text]),
    assertion(contains(Text, "the new side mixes versions: '/p.pl'")).

test(bytes_have_no_noise,
     [ forall(member(case(OldBytes, NewBytes, Expected),
                     [ case([13_000_000], [655_000_000], slower-0.0),
                       case([1000], [1001], slower-0.0),
                       case([1000, 1000], [999, 999], faster-0.0),
                       case([1000], [1000], same-0.0),
                       case([1000, 1010], [1008], noise-10.0),
                       case([1000, 1010], [2000], slower-10.0)
                     ])),
       Found == [Expected, Expected]
     ]) :-
    maplist(maplist(allocation_profile), [OldBytes, NewBytes], [Old, New]),
    diff_rows(Old, New, [measure(allocation), drift(30)], Rows),
    findall(Verdict-Noise, ( member(Row, Rows), _{verdict:Verdict, noise:Noise} :< Row ), Found).

test(equal_counts_are_the_same_and_come_last, Found == [whole-slower, code-slower, code-same]) :-
    maplist(calls_profile, [5, 6], [Old, New]),
    diff_rows(Old, New, [compare(calls)], Rows),
    findall(Kind-Verdict, ( member(Row, Rows), _{kind:Kind, verdict:Verdict} :< Row ), Found).

test(the_first_row_names_the_filter) :-
    verdicts([900-[a], 900-[b]], [900-[a], 9000-[b]], [focus(a/0), thread(main), top(5)], [First|_]),
    must_equal(First, "<all with focus(a/0) thread(main)>"-noise).

test(a_filter_does_not_apply_to_counts) :-
    calls_profile(5, Profile),
    Options = [compare(calls), focus(p/0)],
    diff_rows(Profile, Profile, Options, [Whole|_]),
    must_equal(Whole.name, "<whole run>"),
    diff_cautions(Profile, Profile, Options, Texts),
    must_equal(Texts, ["counts are those of whole runs, so focus(p/0) has no effect."]).

lambdas_profile(Lines, Profile) :-
    findall(Name-Line, ( member(Line, Lines), atom_concat('__aux_yall_', Line, Name) ), Lambdas),
    findall(1000-[Name], member(Name-_, Lambdas), Stacks),
    stacks_events(Stacks, Plain),
    foldl(moved_to_line, Lambdas, Plain, Events),
    events_profile(Events, Profile).

test(a_row_of_several_lambdas_names_them_all) :-
    maplist(lambdas_profile, [[3, 9], [10, 4, 12]], [Old, New]),
    diff_rows(Old, New, [], [_, Row]),
    must_equal(Row.name-Row.old-Row.new, "lambda at line 4 and 10 and 12"-2.0-3.0).

:- end_tests(known_logs).

% The work is fixed in CPU time, so that a busy machine does not change it.
program([ ":- use_module(library(apply)), use_module(library(yall)).",
          "first(T) :- statistics(cputime, S), repeat, statistics(cputime, N), N - S > T, !.",
          "second(T) :- statistics(cputime, S), repeat, statistics(cputime, N), N - S > T, !.",
          "'a|`b'(0) :- !.",
          "'a|`b'(N) :- M is N - 1, 'a|`b'(M).",
          "mapping :- numlist(1, 300, L), maplist([X]>>( between(1, 5000, Y), Y < X - X ; true ), L)."
        ]).

with_runs(Runs, Directory, Goal) :-
    program(Lines),
    with_directory(Directory,
                   ( directory_file_path(Directory, 'p.pl', File),
                     forall(member(Comments-Flags, Runs),
                            ( append(Comments, Lines, Text),
                              write_lines(File, Text, []),
                              append([run, '--sample-rate=5000', 'p.pl'], Flags, Words),
                              run_tickprof(Words, Directory, _)
                            )),
                     Goal
                   )).

:- begin_tests(real_runs).

test(the_same_passes_and_twice_the_time_fails) :-
    with_runs([ []-['--runs=3', '--file=old', '-g', 'first(0.15), second(0.3)'],
                []-['--file=slow', '-g', 'first(0.45), second(0.3)']
              ],
              Directory,
              ( run_tickprof([diff, '--fail-above=25', '--old', old_1, old_2, '--new=old_3'],
                             Directory, Same),
                run_tickprof([diff, '--fail-above=50', old_1, slow], Directory, Slower)
              )),
    must_equal(Same.status-Same.err, exit(0)-""),
    assertion(contains(Same.out, "Old: old_1, old_2, from 2")),
    must_equal(Slower.status, exit(1)),
    assertion(contains(Slower.err, "first/1 (+")),
    assertion(\+ contains(Slower.err, "second/1")),
    text_lines(Slower.out, Table),
    assertion(has_line(Table, "slower first/1 p.pl:2")).

test(counts_have_no_noise_and_names_stay_text_in_markdown) :-
    with_runs([ []-['--count=calls', '--file=old', '-g', '\'a|`b\'(999)'],
                []-['--count=calls', '--file=new', '-g', '\'a|`b\'(1000)']
              ],
              Directory,
              run_tickprof([diff, '--compare=calls', '--fail-above=0', '--format=markdown', old, new],
                           Directory, Result)),
    must_equal(Result.status, exit(1)),
    assertion(contains(Result.out, "| `` 'a\\|`b'/1 `` | 1000 | 1001 | +0.1% | 0 | **slower** |")).

test(a_comment_does_not_make_a_lambda_new) :-
    with_runs([[]-['--file=old', '-g', mapping], ["% moved"]-['--file=new', '-g', mapping]],
              Directory,
              run_tickprof([diff, '--format=csv', old, new], Directory, Result)),
    findall(At, sub_string(Result.out, At, _, _, "lambda in"), Rows),
    assertion(Rows = [_]).

:- end_tests(real_runs).
