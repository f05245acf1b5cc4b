:- module(test_daily_loop, []).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/analysis/diff', [compared_name/2]).
:- use_module(support/child).
:- use_module(support/log_writer).
:- use_module(support/programs, [write_lines/3]).

/** <module> Edit, profile and compare, at the toplevel
*/

% `slow` is a grammar rule, whose name Prolog changes at a reload.
version(Turns, [ "main :- phrase(slow, []), phrase(quick, []).", Slow,
                 "quick --> { forall(between(1, 1000, _), true) }."
               ]) :-
    format(string(Slow), "slow --> { forall(between(1, ~d, _), true) }.", [Turns]).

% Goal runs after the slow version has been profiled, and can make the quick one.
after_first_run(Goal, Result) :-
    with_directory(Directory,
                   ( forall(member(Name-Turns, ['/p.pl'-4000000, '/next'-400000]),
                            ( version(Turns, Lines), atom_concat(Directory, Name, Path), write_lines(Path, Lines, []) )),
                     run_child(( consult(p), with_output_to(string(_), tickprof(main, [sample_rate(5000)])), Goal ),
                               [cwd(Directory), env(['TMP'=Directory])], Result)
                   )).

% make/0 reloads so, but would also rewrite the index of Prolog's own library.
second_run(( rename_file(next, 'p.pl'), consult(p),
             with_output_to(string(_), tickprof(main, [sample_rate(5000)]))
           )).

counted_log(Directory, Name-Count, Log) :-
    atomic_list_concat([Directory, /, Name], Log),
    write_log(Log, [header([version(3)]), inferences(Count), end(1)]).

:- begin_tests(daily_loop).

test(the_previous_run_is_compared_with_the_latest_after_a_reload) :-
    second_run(Again),
    after_first_run(( Again, prof_diff ), Result),
    assertion(Result.status-Result.err == exit(0)-""),
    split_string(Result.out, "\n", "", Lines),
    findall(Line, ( member(Line, Lines), contains(Line, " slow/") ), Rows),
    assertion(( Rows = [Row], contains(Row, "faster") )),
    assertion(Result.files == ['p.pl']).

test(one_run_is_not_enough) :-
    after_first_run(\+ prof_diff, Result),
    assertion(contains(Result.err, "no two runs")).

test(a_previous_log_that_was_replaced_is_named) :-
    Run = with_output_to(string(_), tickprof(true, [file(log), overwrite(true)])),
    run_child(( forall(between(1, 2, _), Run), prof_diff ), [], Result),
    assertion(contains(Result.err, "the log of the previous run has been deleted or replaced")).

test(the_hottest_line_is_opened) :-
    after_first_run(( assertz((prolog_edit:edit_source(Place) :- print(Place))), prof_edit, \+ prof_edit(9) ),
                    Result),
    assertion(contains(Result.out, "p.pl")),
    assertion(( contains(Result.out, "line(2)") ; contains(Result.out, "line:2") )),
    assertion(contains(Result.err, "there is no line 9 to open")).

test(a_limit_decides_whether_it_succeeds, forall(member(Limit-Expected, [5-false, 20-true]))) :-
    with_directory(Directory,
                   ( counted_log(Directory, old-1000, Old),
                     counted_log(Directory, new-1100, New),
                     run_child(( prof_diff([Old], New, [compare(inferences), fail_above(Limit)])
                               ->  writeln(true)
                               ;   writeln(false)
                               ), [], Result)
                   )),
    assertion(contains(Result.out, "+10.0%")),
    assertion(contains(Result.out, Expected)).

test(a_wrong_option_is_refused, error(domain_error(_, speed))) :-
    prof_diff(a, b, [compare(speed)]).

test(names_of_one_predicate_have_one_key,
     forall(member(Name-Key, ["m:a//1"-"m:a/3", "a/3"-"a/3", "(//)/2"-"(//)/2", "a//"-"a//"]))) :-
    compared_name(Name, Found),
    assertion(Found == Key).

:- end_tests(daily_loop).
