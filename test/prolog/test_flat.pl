:- module(test_flat, []).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/known_logs).
:- use_module(support/log_writer).

% Sites: 2 main/0, 3 and 4 the clauses of m:walk/1, 5 msort/2, 6 an asserted clause of fact/1.
program([ thread(1, main), thread(2, worker), resume(0, 1000),
          file(1, '/src/main.pl', unreadable), file(2, '/src/m.pl', unreadable),
          predicate(1, user:main/0, [file(1), line(3)]),
          predicate(2, m:walk/1, [file(2), line(10)]),
          predicate(3, system:msort/2, [class(system), flags([foreign])]),
          predicate(4, user:fact/1, [flags([dynamic])]),
          register(100, 64, source(1, 1, 1, 3)), site(2, 100),
          register(200, 64, source(2, 1, 2, 10)), site(3, 200),
          register(300, 64, source(2, 2, 2, 12)), site(4, 300),
          register(400, 64, predicate(3)), site(5, 400),
          register(500, 64, asserted(4)), site(6, 500)
        ]).

run([ times(10, sample([2])),
      times(30, sample([2, 4, 4, 4])),
      times(20, sample([2, 4, 3])),
      times(80, sample([2, 4, 4, 5])),
      times(15, sample([2, 4], [state(gc)])),
      times(5, sample(borrowed, [state(shift)])),
      times(16, sample([6], [thread(2), weight(2000)])),
      remove(500), lost(0, 8, 8000), end(0)
    ]).

program_profile(Events, Profile) :-
    program(Program),
    append(Program, Events, All),
    events_profile(All, Profile).

profile(Profile) :-
    run(Events),
    program_profile(Events, Profile).

figures(Options, Figures) :-
    profile(Profile),
    row_figures(Profile, Options, Figures).

lines(Options, Lines) :-
    profile(Profile),
    report_lines(Profile, Options, Lines).

named_profile(Predicate, Path, Profile) :-
    events_profile([ thread(1, main), file(1, Path, unreadable),
                     predicate(1, Predicate, [file(1), line(12345)]),
                     register(100, 64, source(1, 1, 1, 12345)), site(2, 100), sample([2]), end(0)
                   ], Profile).

:- begin_tests(rows).

test(summary, Values == [184, 0.2, 8, 176, cpu, 920, true]) :-
    profile(Profile),
    prof_summary(Profile, S),
    Rate is round(S.sample_rate),
    Values = [S.ticks, S.seconds, S.lost, S.accounted, S.time, Rate, S.complete].

test(recursion_counts_once_and_collection_counts_in_its_cause,
     Figures == [ "system:msort/2"-80-80-80, "m:walk/1"-50-50-150, "fact/1"-16-32-32,
                  "<garbage collection>"-15-15-15, "main/0"-10-10-160, "<unknown>"-8-8-8,
                  "<stack shift>"-5-5-5
                ]) :-
    figures([], Figures).

test(keys, Pairs == [ body-0.05, file-'/src/m.pl', head-0.0, kind-code, line-10,
                      name-"m:walk/1", predicate-(m:walk/1), select-0.0, self-0.05, ticks-50,
                      total-0.15
                    ]) :-
    profile(Profile),
    prof_rows(Profile, [], [_, Row|_]),
    dict_pairs(Row, _, Pairs).

test(kinds, Kinds == [atom_gc, clause_gc, gc, profiler, shift, unknown]) :-
    findall(sample([2], [state(State)]),
            member(State, [gc, shift, clause_gc, atom_gc, profiler, unknown]), Samples),
    program_profile(Samples, Profile),
    prof_rows(Profile, [], Rows),
    findall(Kind, ( member(Row, Rows), _{kind:Kind, ticks:1} :< Row ), Found),
    sort(Found, Kinds).

test(by_clause, Clauses == [2-12-30-0.15, 1-10-20-0.02]) :-
    profile(Profile),
    prof_rows(Profile, [by(clause)], Rows),
    findall(Number-Line-Ticks-Total,
            ( member(Row, Rows),
              _{predicate:m:walk/1, clause:Number, line:Line, ticks:Ticks, total:Total} :< Row
            ),
            Clauses).

test(by_module, Figures == ["system"-80-80-80, "m"-50-50-150, "user"-26-42-192]) :-
    figures([by(module), top(3)], Figures).

test(by_file, Figures == ["<foreign or asserted code>"-96-112-112, "/src/m.pl"-50-50-150]) :-
    figures([by(file), top(2)], Figures).

test(by_thread, Figures == ["main"-160-160-160, "worker"-16-32-32, "<unknown>"-8-8-8]) :-
    figures([by(thread)], Figures).

test(sort_by_total, Figures == ["main/0"-10-10-160, "m:walk/1"-50-50-150]) :-
    figures([sort(total), top(2)], Figures).

test(one_thread, Figures == ["fact/1"-16-32-32]) :-
    figures([thread(worker)], Figures).

test(thread_that_was_not_sampled, error(existence_error(sampled_thread, idle))) :-
    figures([thread(idle)], _).

test(toplevel_and_profiler_frames_are_not_shown,
     Figures == ["main/0"-3-3-4, "<toplevel>"-2-2-2, "<profiler>"-1-1-1]) :-
    program_profile([ predicate(5, '$toplevel':toplevel_call/1, [class(system)]),
                      predicate(6, system:catch/3, [class(system)]),
                      predicate(7, tickprof:profoff/0, [class(profiler)]),
                      register(600, 64, predicate(5)), site(7, 600),
                      register(700, 64, predicate(6)), site(8, 700),
                      register(800, 64, predicate(7)), site(9, 800),
                      times(3, sample([8, 7, 8, 2])), times(2, sample([8, 7])),
                      sample([8, 7, 2, 9, 5])
                    ], Profile),
    row_figures(Profile, [], Figures).

test(logs_merge_by_name, Figures == ["main/0"-5-5-5]) :-
    program(Program),
    append(Program, [times(2, sample([2]))], First),
    Second = [ thread(7, main), predicate(1, user:other/0), predicate(2, user:main/0),
               register(900, 64, predicate(2)), site(2, 900), times(3, sample([2], [thread(7)]))
             ],
    maplist(tmp_file, [log, log], Files),
    maplist(write_log, Files, [First, Second]),
    call_cleanup(row_figures(Files, [], Figures), forall(member(F, Files), delete_file(F))).

test(different_clocks_do_not_merge, error(tickprof_clocks(_, cpu, _, wall))) :-
    maplist(tmp_file, [log, log], Files),
    maplist(write_log, Files, [[header([])], [header([clock(wall)])]]),
    call_cleanup(prof_load(Files, _), forall(member(F, Files), delete_file(F))).

test(profile_prints_short) :-
    profile(Profile),
    format(string(Text), "~p", [Profile]),
    string_length(Text, Length),
    Length < 40.

test(names, [ forall(member(Predicate-Expected,
                            [ (user:[]/1)-"[]/1", (user:'a b'/0)-"'a b'/0",
                              (user:'a\nb'/0)-"'a\\nb'/0", (m:日/1)-"m:日/1",
                              (system:(;)/2)-"system:(;)/2", (user:(',')/2)-"(',')/2",
                              ('$m':(<)/2)-"'$m':(<)/2"
                            ])),
              Name-Key == Expected-Predicate
            ]) :-
    named_profile(Predicate, '/a.pl', Profile),
    prof_rows(Profile, [], [Row]),
    _{name:Name, predicate:Key} :< Row.

:- end_tests(rows).

:- begin_tests(flat_report).

test(heading_rows_and_footing) :-
    lines([top(2)], Lines),
    Lines = ["184 ticks, 176 accounted for (96.0% of the time), in 0.200 s of cpu time at 920 Hz"|_],
    has_line(Lines, "8 ticks were lost"),
    has_line(Lines, "1 40.0 40.0 80 0.080 40.0 system:msort/2"),
    has_line(Lines, "2 25.0 65.0 50 0.050 75.0 m:walk/1 m.pl:10"),
    has_line(Lines, "2 of 7 rows"),
    \+ has_line(Lines, "too few"),
    once(append(Printed, [""], Lines)),
    last(Printed, Last),
    sub_string(Last, 0, _, _, "Log: /").

test(few_ticks_name_the_remedy) :-
    program_profile([sample([2]), end(0)], Profile),
    report_lines(Profile, [], Lines),
    has_line(Lines, "too few ticks"),
    has_line(Lines, "sample_rate(").

test(no_ticks) :-
    events_profile([end(0)], Profile),
    report_lines(Profile, [], Lines),
    has_line(Lines, "Sampling was never started").

test(faults_are_shown) :-
    program_profile([ resume(0, 1000, [debug]), note(0, "the disk is full"), block,
                      damaged([sample([2])]), pause(0)
                    ], Profile),
    report_lines(Profile, [], Lines),
    forall(member(Words, ["Debug mode", "incomplete", "damaged", "the disk is full"]),
           has_line(Lines, Words)).

test(long_names_fit_and_keep_their_location, Wide == []) :-
    format(atom(Name), "~*c", [300, 0'n]),
    format(atom(Path), "/src/~*c.pl", [200, 0'f]),
    named_profile(user:Name/3, Path, Profile),
    narrow_report_lines(100, Profile, [], Lines),
    has_line(Lines, "nnn/3"),
    has_line(Lines, "fff.pl:12345"),
    findall(Line, ( member(Line, Lines), string_length(Line, N), N > 100 ), Wide).

test(no_escape_gets_through, [forall(member(Unit, [predicate, file, module])), fail]) :-
    named_profile('\e[2J':'\e]0;x\a'/0, '/\e[31m.pl', Profile),
    report_lines(Profile, [by(Unit)], Lines),
    member(Line, Lines),
    sub_string(Line, _, _, _, "\e").

:- end_tests(flat_report).
