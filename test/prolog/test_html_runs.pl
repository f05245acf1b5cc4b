:- module(test_html_runs, []).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/profile/profile', [profile_logs/2]).
:- use_module(support/browser).
:- use_module(support/causes).
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/page_figures).
:- use_module(support/programs, [must_equal/2, write_lines/3]).

/** <module> The HTML page of real runs
*/

% Records Program's main/0 until it has used half a second.
with_run(Program, Flags, Log, Goal) :-
    checkout_path(Program, File),
    with_directory(Directory,
                   ( append([run, '--file=log', '--sample-rate=2000', '-g',
                             'statistics(cputime, A), once((repeat, once(main), \c
                              statistics(cputime, B), B - A > 0.5))', File], Flags, Words),
                     run_tickprof(Words, Directory, Result),
                     must_equal(Result.status, exit(0)),
                     directory_file_path(Directory, log, Log),
                     Goal
                   )).

has_figures_of_terminal(Log, Views) :-
    atom_concat(Log, '.json', File),
    write_page_figures(Log, Views, File),
    drive(figures, Log, [], [File]).

% Loading takes long on a busy machine, so only the end of a run is sure to have samples. The
% timeline's slices divide 0.2 s.
last_stretch(Log, From) :-
    prof_load(Log, Profile),
    profile_logs(Profile, [Run]),
    From is (Run.duration // 200000 - 1) / 5.0.

:- begin_tests(real_runs).

test(the_users_own_lines_come_first) :-
    with_run('docs/examples/words.pl', [], Log,
             ( drive(words, Log), has_figures_of_terminal(Log, [[hide(libraries)]]) )).

test(the_figures_of_the_terminal_in_clpfd) :-
    with_run('test/bench/programs/golomb.pl', [], Log,
             ( last_stretch(Log, From),
               has_figures_of_terminal(Log, [[hide(none)], [hide(none), thread(main), from(From)]]),
               drive(widths, Log)
             )).

test(a_finding_links_to_its_line, forall(member(Name, [prices, countdown]))) :-
    once(planted(Name, _, Line)),
    format(atom(Program), 'test/causes/~w.pl', [Name]),
    with_run(Program, [], Log, drive(finding, Log, [], [Line])).

test(waits_loading_and_sizes) :-
    with_directory(Directory,
                   ( directory_file_path(Directory, 'slow.pl', File),
                     write_lines(File,
                                 [ ":- forall(between(1, 1_000_000, N), N > 0).",
                                   "main :- nap, numlist(1, 5000, L), forall(between(1, 5000, _), order(L)).",
                                   "nap :- sleep(0.3), true.",
                                   "order(L) :- msort(L, S), S = [_|_]."
                                 ],
                                 []),
                     run_tickprof([run, '--file=log', '--sample-rate=2000', '-g', main, File], Directory, _),
                     directory_file_path(Directory, log, Log),
                     prof_rows(Log, [by(line)], Rows),
                     once(( member(Row, Rows), _{line:4, size:Size} :< Row )),
                     drive(listings, Log, [], [Size])
                   )).

test(a_choice_of_measure) :-
    with_directory(Directory,
                   ( directory_file_path(Directory, 'lists.pl', File),
                     write_lines(File, ["main :- between(1, 100, _),", "length(_, 1000),", "fail.", "main."], []),
                     run_tickprof([run, '--memory', '--file=log', '-g', main, File], Directory, _),
                     directory_file_path(Directory, log, Log),
                     forall(member(First, [time, allocation]), drive(measures, Log, [measure(First)], [First]))
                   )).

:- end_tests(real_runs).
