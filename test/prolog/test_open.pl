:- module(test_open, []).
:- use_module(library(plunit)).
:- use_module(library(filesex), [chmod/2]).
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/programs, [must_equal/2, write_lines/3]).

/** <module> prof_open/0 and tickprof run --open, with a script in place of the desktop's opener
*/

%   Runs Goal in a directory with an awkward name. The opener notes its argument, and ends with Status.
with_opener(Status, Goal, Result, Opened) :-
    format(string(End), "exit ~d", [Status]),
    with_opener('', End, Goal, Result, Opened).

with_opener(Display, End, Goal, Result, Opened) :-
    with_directory(Top,
                   ( maplist(directory_file_path(Top), ['xdg-open', opened, 'a $(b) "c" d\'e'],
                             [Opener, Note, Directory]),
                     format(string(Script), "echo \"$1\" > '~w'; ~s", [Note, End]),
                     write_lines(Opener, ["#!/bin/sh", Script], []),
                     chmod(Opener, +x),
                     make_directory(Directory),
                     directory_file_path(Directory, 'p.pl', Program),
                     write_lines(Program, ["main :- numlist(1, 100000, L), msort(L, _)."], []),
                     getenv('PATH', Usual),
                     atomic_list_concat([Top, Usual], :, Path),
                     run_child(Goal, [cwd(Directory), env(['PATH'=Path, 'DISPLAY'=Display])], Result),
                     opened_page(Note, Opened)
                   )).

opened_page(Note, Name) :-
    (   exists_file(Note)
    ->  read_file_to_string(Note, Line, []),
        split_string(Line, "", "\n", [URL]),
        assertion(\+ sub_string(URL, _, _, _, "$")),
        uri_file_name(URL, Page),
        read_file_to_string(Page, Text, []),
        assertion(sub_string(Text, 0, _, _, "<!DOCTYPE html>")),
        file_base_name(Page, Name)
    ;   Name = none
    ).

:- begin_tests(open).

test(the_command, forall(member(More, [[], ['--children']]))) :-
    command_line([run, '--open', '--file=log', '-g', main, 'p.pl'|More], Command),
    with_opener(0, Command, Result, Opened),
    must_equal(Result.status-Opened, exit(0)-'tickprof-log.html'),
    assertion(contains(Result.err, "accounted for")),
    assertion(contains(Result.err, "tickprof: opened the page /")).

test(no_browser_is_no_failure, forall(member(Display, ['', desktop]))) :-
    command_line([run, '--open', '--file=log', '-g', main, 'p.pl'], Command),
    with_opener(Display, "exit 3", Command, Result, _),
    must_equal(Result.status, exit(0)),
    assertion(contains(Result.err, "no browser could be started. The page is /")).

% This browser stays open until the test has removed its directory.
test(the_command_ends_before_the_browser) :-
    command_line([run, '--open', '--file=log', '-g', main, 'p.pl'], Command),
    with_opener(desktop, "while [ -e \"$0\" ]; do sleep 0.1; done", Command, Result, Opened),
    must_equal(Result.status-Opened, exit(0)-'tickprof-log.html'),
    assertion(contains(Result.err, "tickprof: opened the page /")).

test(not_for_repeated_runs) :-
    command_line([run, '--open', '--runs=2', '-g', main, 'p.pl'], Command),
    with_opener(0, Command, Result, Opened),
    must_equal(Result.status-Opened, exit(2)-none).

test(the_page_outlives_a_temporary_log) :-
    with_opener(0, "working_directory(D, D), set_prolog_flag(tmp_dir, D), consult(p), tickprof(main), prof_open",
                Result, Opened),
    must_equal(Result.status, exit(0)),
    assertion(sub_atom(Opened, 0, _, _, 'tickprof-PROFILING_')),
    must_equal(Result.files, ['p.pl', Opened]).

test(before_any_run) :-
    with_opener(0, "catch(prof_open, error(E, _), print(E))", Result, Opened),
    must_equal(Result.out-Opened, "existence_error(profile_log,latest)"-none).

:- end_tests(open).
