:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/counting).
:- use_module(support/programs, [must_equal/2, write_lines/3]).

/** <module> Exact counts, and the choice of what is counted
*/

:- begin_tests(counts).

level(calls).
level(on).

colours(["colour(red).", "colour(green).", "colour(blue)."]).

% Ports are calls, exits, redos, fails and exceptions.
has_ports(Level, Indicator, Ports) :-
    counts_of(Indicator, Found),
    (   Level == calls
    ->  Ports = [Calls|_],
        must_equal(Found, [Calls])
    ;   must_equal(Found, Ports)
    ).

succeeds_quietly(Goal) :-
    run_child(Goal, [timeout(20)], Result),
    must_equal(Result.status-Result.err, exit(0)-"").

test(colours, forall(level(Level))) :-
    colours(Lines),
    with_counted(Level, Lines, M,
                 ( forall(M:colour(_), true),
                   \+ M:colour(black),
                   has_ports(Level, M:colour/1, [2, 3, 2, 1, 0])
                 )).

test(naive_reverse, forall(level(Level))) :-
    numlist(1, 30, List),
    with_counted(Level,
                 [ "nrev([], []).", "nrev([H|T], R) :- nrev(T, S), app(S, [H], R).",
                   "app([], L, L).", "app([H|T], L, [H|R]) :- app(T, L, R)."
                 ],
                 M,
                 ( M:nrev(List, _),
                   has_ports(Level, M:nrev/2, [31, 31, 0, 0, 0]),
                   has_ports(Level, M:app/3, [465, 465, 0, 0, 0])
                 )).

exception_case(throws, [1, 0, 0, 0, 1]).
exception_case((throws_on_redo(_), fail), [1, 1, 1, 0, 1]).
exception_case((throws_on_redo(_), throw(ball)), [1, 1, 0, 0, 0]).
exception_case((throws_on_redo(_), !, throw(ball)), [1, 1, 0, 0, 0]).
exception_case(throws_deep([1, 2]), [3, 0, 0, 0, 3]).

test(exceptions, forall(( level(Level), exception_case(Goal, Ports) ))) :-
    comma_list(Goal, [First|_]),
    functor(First, Name, Arity),
    with_counted(Level,
                 [ "throws :- throw(ball).",
                   "throws_on_redo(1).", "throws_on_redo(2) :- throw(ball).",
                   "throws_deep([]) :- throw(ball).", "throws_deep([_|T]) :- throws_deep(T)."
                 ],
                 M,
                 ( catch(M:Goal, ball, true), has_ports(Level, M:Name/Arity, Ports) )).

test(tabled_code_has_no_false_exceptions) :-
    with_counted(on, [ ":- table reach/1.", "reach(1).", "reach(Y) :- step(Y).",
                       "step(Y) :- reach(X), X < 4, Y is X + 1."
                     ],
                 M,
                 ( findall(X, M:reach(X), [_, _, _, _]),
                   findall(Count, profile_data(M:_/_, exceptions, Count), Counts)
                 )),
    must_equal(Counts, [0, 0]).

loop(["loop(0) :- !.", "loop(N) :- M is N - 1, loop(M)."]).
loop(["loop(N) :- ( N > 0 -> M is N - 1, loop(M) ; true )."]).
loop(["loop(0) => true.", "loop(N) => M is N - 1, again(M).", "again(N) :- loop(N)."]).

test(five_million_steps_in_two_megabytes, forall(loop(Lines))) :-
    with_counted(calls, Lines, M,
                 ( thread_create(M:loop(5_000_000), Thread, [stack_limit(2_000_000)]),
                   thread_join(Thread),
                   has_ports(calls, M:loop/1, [5_000_001])
                 )).

test(threads_lose_no_increment, forall(level(Level))) :-
    colours(Lines),
    with_counted(Level, Lines, M,
                 ( Work = forall(( between(1, 20000, _), M:colour(_) ), true),
                   forall(between(1, 2, _), concurrent(4, [Work, Work, Work, Work], [])),
                   has_ports(Level, M:colour/1, [160000, 480000, 320000, 0, 0])
                 )).

test(an_engine_moves_between_threads, forall(level(Level))) :-
    colours(Lines),
    with_counted(Level, Lines, M,
                 ( engine_create(X, M:colour(X), Engine),
                   engine_next(Engine, red),
                   thread_create(engine_next(Engine, green), Thread),
                   thread_join(Thread),
                   engine_destroy(Engine),
                   has_ports(Level, M:colour/1, [1, 2, 1, 0, 0])
                 )).

test(reset, forall(level(Level))) :-
    colours(Lines),
    with_counted(Level, Lines, M,
                 ( forall(M:colour(_), true),
                   profile_reset,
                   has_ports(Level, M:colour/1, [0, 0, 0, 0, 0]),
                   M:colour(red),
                   has_ports(Level, M:colour/1, [1, 1, 0, 0, 0])
                 )).

test(enumerates_all_but_dynamic_predicates, Found == [a/0-1, b/2-0]) :-
    with_counted(calls, [":- dynamic c/0.", "a.", "b --> [].", "c."], M,
                 ( M:a, findall(N/A-Count, profile_data(M:N/A, calls, Count), Found) )).

test(unknown_parameter, error(domain_error(_, colour))) :-
    profile_data(_/_, colour, _).

logged_calls(Directory, Goal, Calls) :-
    profinit([dir(Directory)]),
    call(Goal),
    profend,
    prof_log(Log),
    prof_rows(Log, [], [Row]),
    get_dict(calls, Row, Calls).

test(a_log_holds_the_counts_of_its_run, [forall(level(Level)), First-Second == 2-1]) :-
    colours(Lines),
    with_counted(Level, Lines, M,
                 with_directory(Directory,
                                ( Red = M:colour(red),
                                  Red,
                                  logged_calls(Directory, (Red, profile_reset, Red), First),
                                  Red,
                                  logged_calls(Directory, Red, Second)
                                ))).

test(a_log_keeps_counts_from_before_a_reload, Calls == 2) :-
    colours(Lines),
    with_source(Lines, Path,
                ( load_at_level(calls, Path, M),
                  Red = M:colour(red),
                  file_directory_name(Path, Directory),
                  logged_calls(Directory, (Red, prof_instrument(Path, on), Red), Calls)
                )).

test(from_any_level_to_any_other) :-
    colours(Lines),
    with_source(Lines, Path,
                ( load_at_level(off, Path, M),
                  forall(member(Level-Counts, [ calls-[1], calls-[1], on-[1, 3, 2, 0, 0], off-[],
                                                on-[1, 3, 2, 0, 0], calls-[1], off-[]
                                              ]),
                         ( prof_instrument(Path, Level),
                           findall(X, M:colour(X), [red, green, blue]),
                           counts_of(M:colour/1, Found),
                           must_equal(Found, Counts)
                         )),
                  findall(Head-Body, ( source_file(M:Head, Path), clause(M:Head, Body) ), Left)
                )),
    must_equal(Left, [colour(red)-true, colour(green)-true, colour(blue)-true]).

test(reloading_keeps_behaviour, forall(level(Level))) :-
    test_program(behaviours, Path),
    succeeds_quietly(( use_module(Path),
                       with_output_to(string(Plain), print_outcomes),
                       prof_instrument(behaviours, Level),
                       with_output_to(string(Counted), print_outcomes),
                       profile_data(behaviours:deep/2, calls, 1),
                       split_string(Plain, "\n", "", Before),
                       split_string(Counted, "\n", "", After),
                       subtract(After, Before, Changed),
                       forall(member(Line, Changed), writeln(user_error, Line))
                     )).

test(an_edited_file_counts_anew, forall(level(Level))) :-
    with_source(["kept(1).", "gone(1)."], Path,
                ( load_at_level(off, Path, M),
                  prof_instrument(Path, Level),
                  M:kept(1),
                  write_lines(Path, ["kept(2)."], []),
                  load_files(M:Path, []),
                  findall(X, M:kept(X), [2]),
                  has_ports(Level, M:kept/1, [1, 1, 0, 0, 0]),
                  counts_of(M:gone/1, [])
                )).

test(unloading_forgets, [forall(level(Level)), Counts == []]) :-
    colours(Lines),
    with_counted(Level, Lines, M, M:colour(red)),
    counts_of(M:colour/1, Counts).

test(loading_again_after_unloading, forall(level(Level))) :-
    colours(Lines),
    with_source(Lines, Path,
                ( load_at_level(off, Path, M),
                  prof_instrument(Path, Level),
                  M:colour(red),
                  unload_file(Path),
                  is_refused_as_not_loaded(Path),
                  load_files(M:Path, []),
                  M:colour(red),
                  has_ports(Level, M:colour/1, [1, 1, 0, 0, 0])
                )).

is_refused_as_not_loaded(Spec) :-
    catch(prof_instrument(Spec, on), error(Error, _), true),
    must_equal(Error, existence_error(loaded_source, Spec)).

test(a_file_that_is_not_loaded_stays_so) :-
    with_source(["a."], Path, ( is_refused_as_not_loaded(Path), \+ source_file(Path) )),
    is_refused_as_not_loaded(no_such_module).

test(an_unknown_level_changes_nothing) :-
    colours(Lines),
    with_source(Lines, Path,
                ( load_at_level(calls, Path, M),
                  M:colour(red),
                  catch(prof_instrument(Path, most), error(domain_error(_, Named), _), true),
                  must_equal(Named, most),
                  M:colour(red),
                  has_ports(calls, M:colour/1, [2])
                )).

test(an_unknown_flag_value_is_named_once) :-
    colours(Lines),
    with_source(Lines, Path,
                run_child(( set_prolog_flag(profiling, most),
                            consult(Path),
                            clause(colour(red), true),
                            \+ profile_data(_:_/_, _, _),
                            write(plain)
                          ),
                          [], Result)),
    must_equal(Result.out, "plain"),
    aggregate_all(count, sub_string(Result.err, _, _, _, "most"), 1).

test(the_flag_leaves_libraries_and_tickprof_alone) :-
    with_source([":- use_module(library(ugraphs)).", "a :- vertices([], _)."], Path,
                succeeds_quietly(( set_prolog_flag(profiling, on),
                                   consult(Path),
                                   profinit, a, showprofres([view(graph)]),
                                   findall(M:N/A, profile_data(M:N/A, calls, _), [user:a/0])
                                 ))).

test(a_library_and_back) :-
    succeeds_quietly(( use_module(library(ugraphs)),
                       prof_instrument(library(ugraphs), calls),
                       vertices([a-[]], [a]),
                       profile_data(vertices/2, calls, 2),
                       prof_instrument(ugraphs, off),
                       vertices([a-[]], [a]),
                       \+ profile_data(_:_/_, _, _)
                     )).

test(tickprof_itself_is_refused, error(permission_error(instrument, source, tickprof))) :-
    prof_instrument(tickprof, calls).

:- end_tests(counts).
