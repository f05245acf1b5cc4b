:- module(test_coverage, []).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/known_logs).
:- use_module(support/log_writer).

% p/1 has three clauses, entered as often as Entries says; only the first exits.
run_events(Hash, Level, [First, Second, Third],
           [ file(1, '/src/a.pl', hash(Hash)),
             predicate(1, user:p/1), predicate(2, user:'q,r'/0), predicate(3, user:d/1),
             count(1, 0, 1, 1, Level, [calls(First)]),
             count(1, 1, 1, 1, Level, [calls(First), exits(First)]),
             count(1, 2, 1, 2, Level, [calls(Second)]),
             count(1, 3, 1, 2, Level, [calls(Third)]),
             count(2, 0, 1, 5, Level, []), count(2, 1, 1, 5, Level, []),
             count(3, 0, 1, 7, dynamic, []), end(1)
           ]).

run_profile(Level, Profile) :-
    run_events(1, Level, [4, 2, 0], Events),
    events_profile(Events, Profile).

with_logs(Runs, Logs, Goal) :-
    with_directory(Directory, ( foldl(run_log(Directory), Runs, Logs, 1, _), Goal )).

run_log(Directory, Hash-Entries, Log, Number, Next) :-
    Next is Number + 1,
    format(atom(Log), "~w/log~d", [Directory, Number]),
    run_events(Hash, calls, Entries, Events),
    write_log(Log, Events).

columns(Keys, Rows, Table) :-
    findall(Values, ( member(Row, Rows), maplist(value(Row), Keys, Values) ), Table).

value(Row, Key, Row.get(Key, -)).

warnings(Goal, Warnings) :-
    nb_setval(warnings, []),
    setup_call_cleanup(
        asserta(( user:thread_message_hook(tickprof(Warning), warning, _) :-
                      nb_getval(warnings, Before), nb_setval(warnings, [Warning|Before]) ),
                Hook),
        Goal,
        erase(Hook)),
    nb_getval(warnings, Warnings).

run_example(Level, Goal, Options, Result) :-
    module_property(test_coverage, file(Here)),
    absolute_file_name('../../docs/examples/calendar.pl', Example, [relative_to(Here)]),
    format(string(Whole), "set_prolog_flag(profiling, ~w), consult(~q), ~s",
           [Level, Example, Goal]),
    run_child(Whole, Options, Result).

:- begin_tests(coverage).

test(rows, Table == [ [file, -, 4, 2, 1], [never_exited, 2, -, -, -], [never_entered, 3, -, -, -],
                      [never_called, -, 1, -, -], [uncounted, -, -, -, -] ]) :-
    run_profile(on, Profile),
    prof_rows(Profile, [view(coverage)], Rows),
    columns([coverage, clause, clauses, entered, exited], Rows, Table).

test(level_calls_shows_no_exits) :-
    run_profile(calls, Profile),
    report_lines(Profile, [view(coverage)], Lines),
    has_line(Lines, "4 2 50.0 - - /src/a.pl"),
    has_line(Lines, "p/1 clause 3 a.pl:2"),
    has_line(Lines, "d/1 (dynamic) a.pl:7"),
    \+ has_line(Lines, "never exited").

test(no_counts_gives_advice) :-
    events_profile([end(1)], Profile),
    report_lines(Profile, [view(coverage)], Lines),
    has_line(Lines, "set_prolog_flag(profiling, on)").

test(union, Warnings-Entered == []-3) :-
    with_logs([1-[1, 1, 0], 1-[1, 0, 1]], Logs,
              warnings(prof_rows(Logs, [view(coverage)], [File|_]), Warnings)),
    Entered = File.entered.

test(different_texts, Warnings == [different_texts('/src/a.pl', Old, New)]) :-
    with_logs([1-[1, 1, 0], 2-[1, 0, 0]], [Old, New],
              warnings(prof_load([Old, New], Profile), Warnings)),
    prof_rows(Profile, [view(coverage), top(2)], Rows),
    columns([text, entered], Rows, [[1, 2], [2, 1]]),
    forall(member(View, [flat, coverage]),
           ( report_lines(Profile, [view(View)], Lines),
             has_line(Lines, "/src/a.pl has different texts")
           )),
    catch(prof_export(Profile, lcov, stream(user_output)), error(Error, _), true),
    Error == tickprof_mixed_texts('/src/a.pl').

test(around_run_tests) :-
    run_example(on, "profinit, ignore(run_tests), profend, prof_report(latest, [view(coverage)])",
                [], Result),
    split_string(Result.out, "\n", "", Lines),
    has_line(Lines, "13 9 69.2 9 69.2"),
    has_line(Lines, "weeks/2 calendar.pl:22").

:- end_tests(coverage).

:- begin_tests(lcov).

test(text, Words == [ "TN:", "SF:/src/a.pl", "FN:1,p/1", "FN:5,'q\\x2c\\r'/0", "FNDA:4,p/1",
                      "FNDA:0,'q\\x2c\\r'/0", "FNF:2", "FNH:1", "BRDA:2,0,0,2", "BRDA:2,0,1,0",
                      "BRF:2", "BRH:1", "DA:1,4", "DA:2,2", "DA:5,0", "LF:3", "LH:2",
                      "end_of_record", "" ]) :-
    run_profile(on, Profile),
    with_output_to(string(Text), prof_export(Profile, lcov, stream(current_output))),
    split_string(Text, "\n", "", Words).

test(real_tools) :-
    with_directory(Directory,
        ( run_example(calls, "profinit, days(may, 1, _), profend, prof_export(latest, lcov, info)",
                      [cwd(Directory)], _),
          tool_lines([lcov, '--summary', info], Directory, Summary),
          tool_lines([genhtml, '-o', html, info], Directory, Pages)
        )),
    forall(member(Lines, [Summary, Pages]),
           ( has_line(Lines, "(2 of 13 lines)"), has_line(Lines, "(1 of 5 functions)") )).

% From 2.2 on, lcov refuses a function that is hit when none of its lines is, and the reverse.
test(functions_agree_with_lines,
     Hits == [ "FNDA:1,main/0", "FNDA:0,colour/1", "FNDA:0,p/1", "FNDA:0,q/0",
               "FNDA:1,p/1 clause 2", "FNDA:0,r/0", "FNDA:1,s/0" ]) :-
    with_directory(Directory,
        ( directory_file_path(Directory, 'a.pl', File),
          setup_call_cleanup(open(File, write, Out),
                             format(Out, ":- discontiguous p/1.~nmain :- \\+ colour(blue), p(2), s.~n\c
                                          colour(red).~np(1).~nq.~np(2).~nr. s.~n", []),
                             close(Out)),
          run_child("set_prolog_flag(profiling, calls), consult(a), profinit, main, profend, \c
                     prof_export(latest, lcov, info), \c
                     prof_export(latest, lcov, ends, [end_lines(true)])", [cwd(Directory)], _),
          tool_lines([lcov, '--summary', info], Directory, _),
          tool_lines([lcov, '--version'], Directory, Version),
          ( has_line(Version, "version 1.") -> Fitting = info ; Fitting = ends ),
          tool_lines([lcov, '--summary', Fitting], Directory, Summary),
          tool_lines([genhtml, '--branch-coverage', '-o', html, Fitting], Directory, Pages),
          tool_lines([grep, '^FN:[23]', ends], Directory, ["FN:2,2,main/0", "FN:3,3,colour/1"]),
          tool_lines([grep, 'FNDA', info], Directory, Hits)
        )),
    assertion(\+ ( member(Lines, [Summary, Pages]), has_line(Lines, "WARNING") )).

test(failure_keeps_the_file, Error-Names-Text =@= tickprof_no_counts(_)-[info]-"old") :-
    events_profile([end(1)], Profile),
    Error = tickprof_no_counts(_),
    with_directory(Directory,
        ( directory_file_path(Directory, info, File),
          setup_call_cleanup(open(File, write, Out), write(Out, old), close(Out)),
          \+ \+ catch(( prof_export(Profile, lcov, File), fail ), error(Error, _), true),
          directory_names(Directory, Names),
          read_file_to_string(File, Text, [])
        )).

test(standard_output) :-
    run_example(calls, "profinit, profend, writeln(before), flush_output, \c
                        prof_export(latest, lcov, '/dev/stdout')", [], Result),
    contains(Result.out, "before\nTN:\nSF:").

test(bad_arguments, [ forall(member(Format-File-Expected,
                                    [ gcov-out-domain_error(oneof(_), gcov),
                                      lcov-_-instantiation_error,
                                      lcov-pipe(true)-type_error(atom, _),
                                      lcov-'no/such/out'-existence_error(directory, _)
                                    ])),
                      true(subsumes_term(Expected, Error))
                    ]) :-
    run_profile(on, Profile),
    catch(prof_export(Profile, Format, File), error(Error, _), true).

:- end_tests(lcov).

:- begin_tests(slices).

test(slice, Table == [[1, 5, 2], [2, 3, 1], [3, 0, 0], [1, 0, 0], [-, -, -]]) :-
    with_logs([1-[4, 3, 0], 1-[1, 0, 0]], Logs, prof_slice(Logs, Rows)),
    columns([clause, calls, runs], Rows, Table).

test(dice, Table == [[3, 1.0, 0, 2], [2, 1.0, 0, 1], [1, 0.5, 2, 2], [1, 0.0, 0, 0]]) :-
    with_logs([1-[1, 0, 0], 1-[1, 0, 0], 1-[1, 9, 1], 1-[1, 0, 1]], [A, B|Failing],
              prof_dice([A, B], Failing, Rows)),
    once(append(Clauses, [_], Rows)),
    columns([clause, suspicion, passing, failing], Clauses, Table),
    with_output_to(string(Text), prof_print_clauses(Rows, [top(1)])),
    split_string(Text, "\n", "", Lines),
    has_line(Lines, "1.00 2 0 2 p/1 clause 3 a.pl:2"),
    has_line(Lines, "Not counted (dynamic): d/1.").

test(dice_keeps_texts_apart, Table == [[2, 1.0, 1]]) :-
    with_logs([1-[1, 0, 0], 2-[1, 0, 0]], [Old, New],
              warnings(prof_dice(Old, New, [First|_]), [different_texts(_, Old, New)])),
    columns([text, suspicion, runs], [First], Table).

test(no_counts, error(tickprof_no_counts(_))) :-
    events_profile([end(1)], Profile),
    prof_slice(Profile, _).

test(planted_bug_ranks_first, Out-Files == "century/1 1.0 7\n"-[]) :-
    run_example(calls, "set_prolog_flag(tmp_dir, '.'), prof_dice_tests(all, Rows), Rows = [R|_], \c
                        get_dict(name, R, N), get_dict(suspicion, R, S), \c
                        aggregate_all(sum(K), ( member(D, Rows), \c
                                                _{name:\"days/3\", runs:K} :< D ), Runs), \c
                        format('~s ~w ~w~n', [N, S, Runs])", [], Result),
    _{out:Out, files:Files} :< Result.

test(skipped_tests_are_no_runs, Out == "1-2\n") :-
    run_child("set_prolog_flag(profiling, calls), \c
               open('t.pl', write, S), \c
               format(S, 'p. :- begin_tests(u). test(a) :- p. test(b, blocked(x)) :- p. \c
                          test(c, condition((p, fail))) :- p. test(d) :- p, throw(x). \c
                          test(e) :- p, assertion(fail). :- end_tests(u).~n', []), close(S), \c
               consult(t), prof_dice_tests([u], [R]), _{passing:P, failing:F} :< R, writeln(P-F)",
              [], Result),
    Out = Result.out.

test(unknown_unit, error(existence_error(unit_test, nowhere))) :-
    prof_dice_tests(nowhere, _).

test(nothing_instrumented, error(tickprof_not_instrumented)) :-
    prof_dice_tests(lcov, _).

:- end_tests(slices).
