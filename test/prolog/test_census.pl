:- module(test_census, []).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(plunit)).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/record/recursion').
:- use_module(support/child).
:- use_module(support/log_writer).
:- use_module(support/programs, [must_equal/2]).
:- use_module(support/source_logs, [write_files/2]).

/** <module> The census of tables and settings, and what is found from it
*/

% Site 2 is in a clause of p/2, 3 in its wrapper, 4 in tabling, and 5 unifies an argument of its head.
known_rows(Events, Options, Rows) :-
    append([ header([version(3)]), thread(1, main), file(1, '/a.pl', unreadable),
             predicate(1, user:p/2, [file(1), line(2)]), predicate(2, user:'$wrap$p'/2),
             predicate(3, '$tabling':start_tabling/3, [class(system)]),
             register(100, 10, source(1, 1, 1, 2)), register(200, 10, predicate(2)),
             register(300, 10, predicate(3)), instruction(1, h_var),
             site(2, 100), site(3, 200), site(4, 300), site(5, 101, [phase(head), instruction(1)])
           ],
           Events, All),
    with_directory(Directory,
                   ( directory_file_path(Directory, log, Log), write_log(Log, All),
                     prof_rows(Log, Options, Rows)
                   )).

ticks(Count, Sites, Samples, Rest) :-
    findall(sample(Sites, [weight(1000)]), between(1, Count, _), Samples, Rest).

tabled_rows(Tabling, Census, Options, Rows) :-
    Own is 100 - Tabling,
    ticks(Tabling, [3, 4], Events, More),
    ticks(Own, [3, 4, 2], More, Census),
    known_rows(Events, Options, Rows).

%   census_case(?Tabling, ?Flags, ?Shape, ?Figures, ?Says)

census_case(80, [], plain, [reevaluated(99)], "is evaluated again 99 times").
census_case(80, [], plain, [tables(500), reevaluated(20), calls(2000)], none).
census_case(80, [estimated], plain, [tables(12345), calls(12400)], "about 12,000 tables, and few").
census_case(80, [estimated, least], plain, [tables(2345), calls(2345)], "over 2,300 tables").
census_case(10, [], plain, [tables(900), calls(900)], none).
census_case(80, [], plain, [tables(900), calls(1800)], none).
census_case(80, [large_calls], plain, [tables(900), calls(900)], none).
census_case(80, [], tests, [tables(900), empty(899), answers(1), nodes(900), calls(900), argument(2)],
            "because argument 2 is bound").
census_case(80, [], accumulates, [tables(900), calls(1800), argument(2), spread(9)], "argument 2, which").
census_case(80, [], builds, [answers(9000), argument(2), spread(9)], "differ only in argument 2").
census_case(80, [], builds, [answers(9000), argument(2)], none).
census_case(80, [], transitive, [answers(9000)], "with themselves").
census_case(80, [], hands_back, [tables(90), answers(9000), calls(1)], "90 tables and 9,000 answers").
census_case(80, [], hands_back, [tables(90), answers(9000), calls(180)], none).
census_case(80, [], plain, [answers(2), nodes(9001)], "about 4,500 cells").

must_say(Findings, none) :-
    !,
    must_equal(Findings, []).
must_say([Finding], Says) :-
    assertion(contains(Finding.what, Says)).

:- begin_tests(known_censuses).

test(a_row_has_the_figures_and_the_times) :-
    tabled_rows(80, [tables(1, [estimated], plain, [tables(7), answers(8), bytes(9), reevaluated(3)])],
                [view(tables)], [Row]),
    must_equal([Row.predicate, Row.tables, Row.answers, Row.bytes, Row.reevaluated, Row.figures],
               [user:p/2, 7, 8, 9, 3, about]),
    must_equal(Row.self-Row.total, 0.08-0.1).

test(tables_that_were_not_seen_have_only_times) :-
    tabled_rows(80, [], [view(tables)], [Row]),
    must_equal(Row.self-Row.get(tables, none), 0.08-none).

test(a_fault_needs_its_sign, forall(census_case(Tabling, Flags, Shape, Figures, Says))) :-
    tabled_rows(Tabling, [tables(1, Flags, Shape, Figures)], [view(findings)], Findings),
    must_say(Findings, Says).

test(a_flag_is_named_only_where_it_costs,
     forall(member(Unifying-Flags-Says, [ 90-[occurs_check]-"occurs_check", 10-[occurs_check]-none,
                                          90-[]-none, 90-[debug]-none
                                        ]))) :-
    Others is 100 - Unifying,
    ticks(Unifying, [5], Events, More),
    ticks(Others, [2], More, [settings(Flags)]),
    known_rows(Events, [view(findings)], Findings),
    must_say(Findings, Says).

:- end_tests(known_censuses).

:- dynamic p/2, p/3.

shape_case([(p(X, Z) :- p(X, Y), p(Y, Z))], p(a, _), transitive-0).
shape_case([(p(X, Z) :- e(X, Y), p(Y, Z))], p(a, _), hands_back-2).
shape_case([(p(X, Z) :- p(X, Y), e(Y, Z))], p(a, _), plain-0).
shape_case([(p(X, Z) :- e(X, Z))], p(a, b), tests-2).
shape_case([(p(X, Z) :- X < Z)], p(1, 2), plain-0).
shape_case([(p(X, C) :- e(X, Y), p(Y, B), C is B + 1)], p(a, _), builds-2).
shape_case([(p(X, Seen) :- e(X, Y), p(Y, [Y|Seen]))], p(a, []), accumulates-2).
shape_case([p(z, A, A), (p(X, A, R) :- e(X, Y), B is A + 1, p(Y, B, R))], p(a, 0, _), accumulates-2).
shape_case([(p(I, N) :- I < N, J is I + 1, p(J, N))], p(0, 9), plain-0).

:- begin_tests(shapes).

test(clauses_have_their_shape, forall(shape_case(Clauses, Call, Wanted))) :-
    functor(Call, Name, Arity),
    functor(Head, Name, Arity),
    retractall(test_census:Head),
    forall(member(Clause, Clauses), assertz(test_census:Clause)),
    recursion_shape(test_census:Head, Call, Shape, Argument),
    must_equal(Shape-Argument, Wanted).

:- end_tests(shapes).

:- meta_predicate with_run(+, -, 0).

% Reading the clock can take longer than G.
with_run(Lines, Log, Goal) :-
    Loop = "loop(G) :- statistics(cputime, A), repeat, forall(between(1, 20, _), G), \c
            statistics(cputime, B), B - A > 0.25, !.",
    append(Lines, [Loop], Program),
    with_directory(Directory,
                   ( write_files(Directory, ['a.pl'-Program]),
                     directory_file_path(Directory, 'a.pl', File),
                     directory_file_path(Directory, log, Log),
                     format(string(Run), "consult(~q), profinit([file(~q), sample_rate(2000)]), profon, \c
                                          main, profend", [File, Log]),
                     run_child(Run, [], Result),
                     must_equal(Result.status, exit(0)),
                     Goal
                   )).

%   program(?Cause, ?Line, ?Lines)

program(tables, 4, [ ":- dynamic e/2 as incremental.", ":- table p/2 as incremental.",
                     "p(A, C) :- e(A, C) ; p(A, B), e(B, C).",
                     "add :- flag(n, I, I + 1), J is I + 1, assertz(e(I, J)), p(0, _).",
                     "main :- loop(add)."
                   ]).
program(tables, 2, [ "main :- loop(( flag(n, I, I + 1), p(I, _) )).", ":- table p/2.", "p(X, X)." ]).
program(setting, 3, [ "next([_|T], T).", "walk(L) :- ( next(L, T) -> walk(T) ; true ).",
                      "main :- numlist(1, 3000, L), set_prolog_flag(occurs_check, true),",
                      "    loop(walk(L)), set_prolog_flag(occurs_check, false)."
                    ]).
program(setting, 2, [ "down(N) :- ( N > 0 -> M is N - 1, down(M) ; true ).",
                      "main :- debug, loop(down(10000))."
                    ]).
program(setting, 2, [ ":- use_module(library(chr)).", ":- chr_constraint down/1.", "down(0) <=> true.",
                      "down(N) <=> M is N - 1, down(M).", "main :- loop(down(1000))."
                    ]).

:- begin_tests(real_censuses).

test(the_finding_has_the_line_to_change, forall(program(Cause, Line, Lines))) :-
    with_run(Lines, Log, prof_rows(Log, [view(findings)], [Finding|_])),
    must_equal(Finding.cause-Finding.line, Cause-Line).

test(tables_are_counted_and_their_arguments_stay_private) :-
    with_run([ ":- table many/2, few/1, best(_, max).", ":- table all/1 as shared.",
               "many(_, _).", "few(X) :- between(1, 3, X).", "best(_, X) :- few(X).", "all(a).",
               "main :- best(k, _), all(_), forall(between(1, 20000, I), many(my_secret, I))."
             ],
             Log,
             ( prof_rows(Log, [view(tables)], Rows), read_file_to_string(Log, Bytes, [encoding(octet)]) )),
    findall(Name-Tables-Answers-Figures,
            ( member(Row, Rows), _{predicate:_:Name/_, tables:Tables, answers:Answers, figures:Figures} :< Row ),
            Found),
    msort(Found, Sorted),
    must_equal(Sorted, [all-1-1-exact, best-1-1-exact, few-1-3-exact, many-20000-20000-about]),
    assertion(\+ contains(Bytes, "my_secret")).

:- end_tests(real_censuses).
