:- module(test_project, []).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/known_logs).
:- use_module(support/log_writer).

source('src/a/util.pl', ":- module(a, [sign/2]).\nsign(1, plus).\nsign(-1, minus).\n").
source('src/b/util.pl', ":- module(b, []).\n:- op(700, xfx, ~>).\n:- initialization(halt(7)).\n\c
                         :- dynamic seen/1.\nseen(1).\nx ~> y.\nword --> [w].\n").
source('good.pl', ":- use_module(src/a/util).\n:- begin_tests(t).\ntest(a) :- sign(1, plus).\n\c
                   :- end_tests(t).\n").
source('bad.pl', ":- [good].\n:- begin_tests(u).\ntest(b) :- sign(0, _).\n:- end_tests(u).\n").
source('branches.pl', "size(X, S) :- ( X < 0 -> S = minus ; X > 9 -> S = big ; S = small ).\n\c
                       :- begin_tests(v).\ntest(c) :- size(-1, minus).\n:- end_tests(v).\n").
source('broken/syntax.pl', "p(.\n").
source('forked.pl', ":- use_module(library(unix)).\nchild. parent.\n\c
                     main :- fork(P), ( P == child -> child, halt ; wait(P, _), parent ).\n").

with_project(Directory, Goal) :-
    with_directory(Directory,
        ( forall(source(Name, Text), write_source(Directory, Name, Text)), Goal )).

write_source(Directory, Name, Text) :-
    directory_file_path(Directory, Name, File),
    file_directory_name(File, Parent),
    make_directory_path(Parent),
    setup_call_cleanup(open(File, write, Out), write(Out, Text), close(Out)).

outcome(Directory, Arguments, Status, Lines) :-
    run_tickprof(Arguments, Directory, Result),
    Result.status = exit(Status),
    split_string(Result.err, "\n", "", Lines).

text_events(Path, Calls,
            [ file(1, Path, hash(1)), predicate(1, user:p/0),
              count(1, 0, 1, 1, calls, [calls(Calls)]), count(1, 1, 1, 1, calls, [calls(Calls)])
            ]).

:- begin_tests(project).

test(gate, [ forall(member(Arguments-Expected-Text,
                           [ ['--fail-under=50', 'good.pl']-0-"2 1 50.0",
                             ['--fail-under=50.1', 'good.pl']-1-"1 of 2 clauses was entered",
                             ['--fail-under=50', 'bad.pl']-1-"2 1 50.0",
                             ['--fail-under=0', '--exclude=src', 'good.pl']-1-"no clause was counted",
                             ['good.pl', 'broken/syntax.pl']-1-"loading them gave errors",
                             ['--fail-under=90', 'branches.pl']-1-"goals were reached",
                             ['src/a/util.pl']-1-"no plunit tests",
                             ['--include=broken', 'good.pl']-1-"cannot be parsed",
                             ['missing.pl']-2-"cannot be read"
                           ])),
             true(Status == Expected)
           ]) :-
    with_project(Directory, outcome(Directory, [test|Arguments], Status, Lines)),
    has_line(Lines, Text).

test(unloaded_files_count_once_and_do_not_run, Status-Hits == 0-["LH:1", "LH:0"]) :-
    with_project(Directory,
        ( tool_lines([ln, '-s', 'a/util.pl', 'src/link.pl'], Directory, _),
          tool_lines([cp, 'src/b/util.pl', 'src/copy.pl'], Directory, _),
          outcome(Directory, [test, '--include=src', '--lcov=info', 'good.pl'], Status, Lines),
          tool_lines([grep, '^LH', info], Directory, Hits)
        )),
    forall(member(Text, [ "4 1 25.0", "b:word//0 b/util.pl:7", "b:seen/1 (dynamic) b/util.pl:4",
                          "a:sign/2 clause 2 a/util.pl:3" ]),
           assertion(has_line(Lines, Text))).

test(forked_child, Status == 0) :-
    with_project(Directory,
                 outcome(Directory, [run, '-g', main, '--count=calls', '--view=coverage', 'forked.pl'],
                         Status, Lines)),
    has_line(Lines, "3 3 100.0").

test(children_have_no_counts, Status == 2) :-
    with_project(Directory,
                 outcome(Directory, [run, '--children', '--count=on', '--view=coverage', 'forked.pl'],
                         Status, Lines)),
    has_line(Lines, "--children does not work with coverage").

test(one_text_under_two_paths, Rows = [_]) :-
    with_directory(Directory,
        ( findall(Log, ( member(Name-Path-Calls, [one-'/here/a.pl'-0, two-'/there/a.pl'-1]),
                         directory_file_path(Directory, Name, Log),
                         text_events(Path, Calls, Events),
                         append(Events, [end(1)], Whole),
                         write_log(Log, Whole)
                       ),
                  Logs),
          prof_rows(Logs, [view(coverage)], Rows)
        )),
    Rows = [Row],
    _{file:'/here/a.pl', clauses:1, entered:1} :< Row.

:- end_tests(project).
