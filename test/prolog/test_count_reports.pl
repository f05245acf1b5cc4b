:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/counting).
:- use_module(support/known_logs, [has_line/2, narrow_report_lines/4, report_lines/3]).
:- use_module(support/programs).

/** <module> Exact counts in the reports
*/

:- begin_tests(count_reports).

level(calls).
level(on).

untimed(Level, Lines, Profile) :-
    with_counted(Level, Lines, Module,
                 with_directory(Directory,
                                ( profinit([dir(Directory)]),
                                  once(Module:main),
                                  profend,
                                  prof_log(Log),
                                  prof_load(Log, Profile)
                                ))).

colours([ "main :- forall(colour(_), true), \\+ colour(black), loose(_), loose(_), loose(_).",
          "colour(red).", "colour(green).", "colour(blue).",
          "loose(1).", "loose(2).",
          "unused."
        ]).

timed(Level, Program, Goal) :-
    busy(Lines),
    with_source(Lines, Path,
                ( load_at_level(Level, Path, Module),
                  program_profile(Module, Profile),
                  Program = program(Path, Profile),
                  Goal
                )).

busy([ "main :- often(_), work([a]), often(_). % hot",
       "often(1).",
       "work([]).",
       "work([_|T]) :-",
       "    often(_),",
       "    spin, % hot",
       "    work(T)."
     ]).

called(Profile, Options, Called) :-
    prof_rows(Profile, Options, Rows),
    findall(Name-Calls, ( member(Row, Rows), _{predicate:_:Name/_, calls:Calls} :< Row ), Called).

% Some line has these figures, and after them a name that ends with Name.
has_row(Lines, Figures, Name) :-
    member(Line, Lines),
    has_line([Line], Figures),
    contains(Line, Name),
    !.

every_view([]).
every_view([by(Unit)]) :- member(Unit, [clause, line, file, module, depth]).
every_view([view(View)]) :- member(View, [tree, graph, source, choices]).
every_view([view(View), hide(none)]) :- member(View, [tree, graph]).
every_view([split(true)]).

is_clean(Profile, Options) :-
    narrow_report_lines(100, Profile, [top(1000)|Options], Lines),
    forall(member(Line, Lines),
           assertion(( string_length(Line, Length),
                       Length =< 100,
                       \+ ( member(Helper, ["$calls$", "$ports$", "$tickprof"]),
                            contains(Line, Helper)
                          )
                     ))).

test(without_samples_rows_are_ordered_by_calls, forall(level(Level))) :-
    colours(Source),
    untimed(Level, Source, Profile),
    called(Profile, [], Called),
    must_equal(Called, [loose-3, colour-2, main-1]),
    report_lines(Profile, [], Lines),
    assertion(has_line(Lines, "There is no timing")),
    forall(every_view(Options), is_clean(Profile, Options)).

test(showprofres_without_profon) :-
    colours(Source),
    with_source(Source, Path,
                run_child(( set_prolog_flag(profiling, calls),
                            consult(Path),
                            profinit, main, showprofres
                          ),
                          [], Result)),
    split_string(Result.out, "\n", "", Lines),
    assertion(has_line(Lines, "There is no timing")),
    assertion(has_line(Lines, "1 3 loose/1")).

test(ports) :-
    colours(Source),
    untimed(on, Source, Profile),
    report_lines(Profile, [], Lines),
    assertion(has_line(Lines, "calls exits redos fails except choices")),
    assertion(has_row(Lines, "2 2 3 2 1 0 2", "colour/1")),
    report_lines(Profile, [by(clause)], Clauses),
    assertion(has_row(Clauses, "1 1 1 1", "colour/1 #2")).

test(unused_choice_points, Called == [loose-3, main-1]) :-
    colours(Source),
    untimed(on, Source, Profile),
    called(Profile, [view(choices)], Called),
    report_lines(Profile, [view(choices)], Lines),
    assertion(has_row(Lines, "1 3 3 3", "loose/1")).

test(no_choice_points_at_level_calls) :-
    colours(Source),
    untimed(calls, Source, Profile),
    report_lines(Profile, [view(choices)], Lines),
    assertion(has_line(Lines, "No predicate that was counted at level on")).

test(what_is_not_counted_is_listed, forall(level(Level))) :-
    untimed(Level,
            [ ":- dynamic user:only_declared/1, user:stored/0.", ":- multifile user:shared/0.",
              "user:stored.", "user:shared.", "main :- user:stored, user:shared."
            ],
            Profile),
    report_lines(Profile, [], Lines),
    assertion(has_line(Lines, "Not counted (dynamic): only_declared/1, stored/0.")),
    assertion(has_line(Lines, "Not counted (multifile): shared/0.")),
    called(Profile, [], [main-1]).

test(a_declaration_on_the_first_line_of_all_is_listed) :-
    with_source([":- dynamic only_declared/1.", "main."], Path,
                run_child(( set_prolog_flag(profiling, calls),
                            consult(Path),
                            profinit, main, showprofres
                          ),
                          [], Result)),
    assertion(contains(Result.out, "Not counted (dynamic): only_declared/1.")).

test(a_long_list_is_cut_short) :-
    findall(Line, ( between(1, 300, N), format(string(Line), ":- dynamic d~d/0.", [N]) ), Many),
    untimed(calls, ["main."|Many], Profile),
    report_lines(Profile, [], Lines),
    atomic_list_concat(Lines, ' ', Text),
    assertion(has_line([Text], "view(coverage) lists all 300 predicates that were not counted.")),
    assertion(\+ has_line([Text], "d1/0")),
    is_clean(Profile, []).

has_times_per_call(Profile) :-
    report_lines(Profile, [sort(calls)], Lines),
    assertion(has_line(Lines, "total% calls self ms total ms")),
    prof_rows(Profile, [], Rows),
    once(( member(Row, Rows), get_dict(predicate, Row, _:work/1) )),
    _{calls:Calls, total:Total} :< Row,
    once(( member(Line, Lines), contains(Line, "work/1") )),
    split_string(Line, " ", " ", Words),
    exclude(==(""), Words, [_, _, _, _, _, CallsText, _, TotalText|_]),
    number_string(Calls, CallsText),
    number_string(Milliseconds, TotalText),
    assertion(abs(Milliseconds * Calls / 1000 - Total) < Total / 100).

has_calls_in_order_and_in_the_graph(Profile) :-
    called(Profile, [sort(calls)], [often-Often, work-Work, main-Main]),
    assertion(( Often =:= 3 * Main, Work =:= 2 * Main )),
    report_lines(Profile, [view(graph), top(1000)], Lines),
    format(string(Entry), "work/1, calls: ~d", [Work]),
    assertion(has_line(Lines, Entry)).

test(with_samples, forall(level(Level))) :-
    timed(Level, program(Path, Profile),
          ( has_times_per_call(Profile),
            has_calls_in_order_and_in_the_graph(Profile),
            hot_lines(Profile, Path, Hot),
            forall(every_view(Options), is_clean(Profile, Options))
          )),
    busy(Source),
    marked_lines(Source, Marked),
    must_equal(Hot, Marked).

:- end_tests(count_reports).
