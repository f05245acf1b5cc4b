:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/profile/counts', [profile_counts/2]).
:- use_module('../soak/suite', [suite_files/2]).
:- use_module(support/child).
:- use_module(support/counting).
:- use_module(support/outcomes).
:- use_module(support/port_model).
:- use_module(support/programs, [must_equal/2]).
:- use_module(support/random_programs).

/** <module> Instrumented code behaves as plain code does
*/

:- begin_tests(instrumented).

queries(Queries) :-
    findall(Query,
            ( member(Name, [p1, p2, p3, p4]),
              member(List-Value, [[]-_, [a]-_, [a, b]-_, [b, a]-a, [a, a]-b]),
              Query =.. [Name, List, Value]
            ),
            Queries).

clause_text(Clause, Text) :-
    format(string(Text), "~k.", [Clause]).

% Clause counts are only in a log.
observed(Level, Clauses, Queries, Outcomes, Counts) :-
    maplist(clause_text, Clauses, Texts),
    Lines = [":- style_check(-singleton), style_check(-no_effect)."|Texts],
    with_counted(Level, Lines, Module,
                 with_directory(Directory,
                                ( profinit([dir(Directory)]),
                                  maplist(query_outcome(Module), Queries, Outcomes),
                                  profend,
                                  prof_log(Log),
                                  prof_load(Log, Profile),
                                  profile_counts(Profile, Logged)
                                ))),
    findall(Count, logged_port(Module, Logged, Count), Unsorted),
    msort(Unsorted, Counts).

query_outcome(Module, Query, Outcome) :-
    outcome(Query, Module:Query, Outcome),
    numbervars(Outcome, 0, _).

logged_port(Module, Logged, port(Name, Port)-Count) :-
    member(Row, Logged),
    get_dict(predicate, Row, Module:Name/_),
    (   get_dict(clause, Row, Number)
    ->  member(Key-Port, [calls-entry(Number), exits-exit(Number)])
    ;   member(Port, [calls, exits, redos, fails, exceptions, choice_points]),
        Key = Port
    ),
    get_dict(Key, Row, Count),
    Count > 0.

is_counted_at(on, _).
is_counted_at(goals, _).
is_counted_at(calls, port(_, calls)-_).
is_counted_at(calls, port(_, entry(_))-_).

test(generated_programs, forall(between(1, 50, Seed))) :-
    random_program(Seed, Clauses),
    queries(Queries),
    observed(off, Clauses, Queries, Plain, []),
    modelled_counts(Clauses, Queries, Modelled),
    forall(member(Level, [calls, on, goals]),
           ( observed(Level, Clauses, Queries, Outcomes, Counts),
             must_equal(Outcomes, Plain),
             include(is_counted_at(Level), Modelled, Expected),
             must_hold_the_same(Counts, Expected)
           )).

must_hold_the_same(Found, Expected) :-
    subtract(Found, Expected, Wrong),
    subtract(Expected, Found, Missing),
    must_equal(Wrong-Missing, []-[]).

% Beside another thread, a predicate gets its clauses back in another way.
histories(Level, Seen, Calls) :-
    module_property(random_programs, file(Sibling)),
    absolute_file_name(random_changes, Path, [relative_to(Sibling)]),
    numlist(1, 45, Alone),
    numlist(46, 90, Beside),
    run_child(( use_module(Path),
                print_histories(Level, Alone),
                thread_create(thread_get_message(_), Other),
                print_histories(Level, Beside),
                thread_send_message(Other, end),
                thread_join(Other),
                halt(0)
              ),
              [], Result),
    must_equal(Result.status-Result.err, exit(0)-""),
    split_string(Result.out, "\n", "", Lines),
    partition([Line]>>string_concat("calls(", _, Line), Lines, Calls, Seen).

test(generated_changes) :-
    histories(off, Plain, AllCalls),
    forall(member(Level, [calls, on, goals]),
           ( histories(Level, Seen, Calls),
             maplist(must_equal, Seen, Plain),
             subtract(Calls, AllCalls, Wrong),
             must_equal(Wrong, []),
             length(Calls, StillCounted),
             assertion(StillCounted > 90)
           )).

% The program prints Right, and the report lists p/1 with the Reason why it has no counts.
changed(["p(1). p(2).", ":- abolish(p/1).", "p(3). p(4)."], "[3,4]", dynamic).
changed(["term_expansion(state(P), (:- dynamic P)).", "p(1). p(2).", "state(p/1).",
         ":- retract(p(1))."], "[2]", dynamic).
changed(["p(1).", ":- set_prolog_flag(profiling, off).", "p(2)."], "[1,2]", dynamic).
changed([":- current_prolog_flag(profiling, L), nb_setval(l, L), set_prolog_flag(profiling, off).",
         "p(1).", ":- nb_getval(l, L), set_prolog_flag(profiling, L).", "p(2)."],
        "[1,2]", dynamic).
changed(["p(1).", ":- call(multifile(p/1)).", "p(2)."], "[1,2]", multifile).
changed(["p(X), var(X) => X = 1.", "p(_) => fail.", ":- call(dynamic(p/1))."], "[1]", dynamic).

test(a_changed_predicate_is_not_counted,
     forall(( member(Level, [calls, on, goals]), changed(Lines, Right, Reason) ))) :-
    with_source(Lines, Path,
                run_child(( profinit,
                            set_prolog_flag(profiling, Level),
                            consult(Path),
                            findall(X, p(X), Xs),
                            print(Xs),
                            profend,
                            \+ profile_data(p/1, _, _),
                            prof_log(Log),
                            prof_rows(Log, [view(coverage)], Rows),
                            forall(( member(Row, Rows), get_dict(name, Row, "p/1") ),
                                   ( get_dict(uncounted, Row, Why), write(Why) ))
                          ),
                          [], Result)),
    string_concat(Right, Reason, Expected),
    must_equal(Result.out-Result.err, Expected-"").

% Lines define f/1 and watch/1, which runs in a thread while f/1 is restored, and must succeed.
restore_while_watched(Level, Lines) :-
    with_source([":- dynamic stop/0."|Lines], Path,
                run_child(( set_prolog_flag(profiling, Level),
                            consult(Path),
                            thread_create(watch(main), Thread),
                            thread_get_message(ready),
                            dynamic(f/1),
                            assertz(stop),
                            thread_join(Thread)
                          ),
                          [], Result)),
    must_equal(Result.status-Result.err, exit(0)-"").

% Clauses of the second kind keep their name at level `calls`.
restored_clause("f(N)").
restored_clause("(f(X) :- X == N)").
restored_clause("(f(N) => true)").

test(other_threads_see_no_restoring,
     forall(( member(Level, [calls, on, allocation]), restored_clause(Clause) ))) :-
    format(string(Expansion), "term_expansion(many, All) :- findall(~s, between(1, 2000, N), All).",
           [Clause]),
    restore_while_watched(
        Level,
        [ Expansion, "many.",
          "watch(Main) :- thread_send_message(Main, ready), repeat,",
          "    ( findall(x, f(2000), [x]) -> stop, ! ; throw(missed) )."
        ]).

% The call goes on once the predicate has changed twice, which is in the middle of restoring.
test(an_open_call_sees_no_restored_clause, forall(member(Level, [calls, on, allocation]))) :-
    restore_while_watched(
        Level,
        [ "term_expansion(many, All) :- findall((f(X) :- X == N), between(1, 5000, N), All).",
          "f(_).", "many.",
          "age(Age) :- predicate_property(f(_), last_modified_generation(Age)).",
          "change :- age(Old), repeat, ( stop ; age(New), New > Old ), !.",
          "watch(Main) :- findall(x, ( f(0), thread_send_message(Main, ready), change, change ), [x])."
        ]).

% The second step reloads the file, so the third is a call from an old clause.
walk_rules([ "walk([], _, Module) :- context_module(Module).",
             "walk([Step|Steps], Goal, Module) :- ( Step == 2 -> Goal ; true ), walk(Steps, Goal, Module)."
           ]).
walk_rules([ "walk([], _, Module) => context_module(Module).",
             "walk([Step|Steps], Goal, Module) => ( Step == 2 -> Goal ; true ), walk(Steps, Goal, Module)."
           ]).

test(a_call_outlives_a_change_of_level,
     forall(( walk_rules(Rules), member(Level, [off, on, allocation]) ))) :-
    with_source([":- module(walks, [walk/3]).", ":- module_transparent walk/3."|Rules], Path,
                run_child(( use_module(Path),
                            forall(between(1, 2, _),
                                   ( prof_instrument(walks, calls),
                                     walk([1, 2, 3],
                                          forall(between(1, 2, _), prof_instrument(walks, Level)),
                                          Module),
                                     write(Module)
                                   ))
                          ),
                          [], Result)),
    must_equal(Result.out-Result.err, "useruser"-"").

sandbox_verdicts(Level, Verdicts) :-
    with_source(["fact(1).", "ok(1).", "ok(X) :- X > 1, ok(1).", "bad([]) :- shell(true).",
                 "bad([_|T]) :- bad(T).", "forged :- '$tickprof_count'(1).",
                 ":- meta_predicate run(0).", "run(G) :- G."
                ],
                Path,
                run_child(( use_module(library(sandbox)),
                            set_prolog_flag(profiling, Level),
                            consult(Path),
                            forall(member(Goal, [ fact(_), ok(_), run(ok(_)), bad(_), forged,
                                                  run(bad(_)), run(_), '$tickprof_count'(1),
                                                  '$calls$ok'(_), '$ports$fact'(_, _)
                                                ]),
                                   catch(( safe_goal(Goal), write(y) ), _, write(n)))
                          ),
                          [], Result)),
    get_dict(out, Result, Verdicts).

test(the_sandbox_judges_the_plain_program,
     [forall(member(Level, [off, calls, on, goals])), Verdicts == "yyynnnnnnn"]) :-
    sandbox_verdicts(Level, Verdicts).

test(a_sandboxed_load_stays_in_its_module, forall(member(Level, [off, calls, on, goals]))) :-
    with_source(["own(_).", "elsewhere:planted(_)."], Path,
                run_child(( use_module(library(sandbox)),
                            set_prolog_flag(profiling, Level),
                            load_files(guest:Path, [sandboxed(true)]),
                            forall(member(Name, [guest:own, elsewhere:planted]),
                                   catch(( call(Name, 1), write(y) ), _, write(n)))
                          ),
                          [], Result)),
    must_equal(Result.out, "yn").

written_outcomes(Level, Lines) :-
    test_program(behaviours, Path),
    run_child(( set_prolog_flag(profiling, Level),
                use_module(Path),
                print_outcomes,
                ( Level == off -> true ; profile_data(behaviours:deep/2, calls, 1) )
              ),
              [], Result),
    must_equal(Result.status-Result.err, exit(0)-""),
    split_string(Result.out, "\n", "", Lines).

test(written_cases, forall(member(Level, [calls, on, goals]))) :-
    written_outcomes(off, Plain),
    written_outcomes(Level, Counted),
    assertion(memberchk("moded_tabling-[last(2)]", Plain)),
    must_hold_the_same(Counted, Plain).

test(a_library_name_is_not_autoloaded, forall(member(Level, [calls, on, goals]))) :-
    with_source(["vertices([], mine).", "vertices([_|T], X) :- vertices(T, X)."], Path,
                run_child(( set_prolog_flag(profiling, Level),
                            consult(Path),
                            vertices([1], mine),
                            profile_data(vertices/2, calls, 2),
                            \+ current_module(ugraphs)
                          ),
                          [], Result)),
    must_equal(Result.status-Result.err, exit(0)-"").

redefinition_warnings(Level, First, Second, Text) :-
    run_child(( set_prolog_flag(profiling, Level), consult(First), consult(Second) ), [], Result),
    get_dict(err, Result, Text).

test(a_redefinition_warns_as_before, forall(member(Level, [calls, on, goals]))) :-
    with_source(["twin(1)."], First,
                with_source(["twin(2)."], Second,
                            ( redefinition_warnings(off, First, Second, Plain),
                              redefinition_warnings(Level, First, Second, Counted)
                            ))),
    assertion(contains(Plain, "twin/1")),
    must_equal(Counted, Plain).

library_suite(assoc, test_assoc).
library_suite(lists, test_lists).
library_suite(rbtrees, test_rbtrees).
library_suite(solution_sequences, test_solution_sequences).

test(a_library_passes_its_own_tests,
     forall(( library_suite(Library, Suite), member(Level, [calls, on, goals]) ))) :-
    atom_concat('library/', Suite, Name),
    suite_files(Name, [File]),
    run_child(( use_module(library(Library)),
                prof_instrument(library(Library), Level),
                use_module(File),
                profile_reset,
                Suite,
                profile_data(Library:_/_, calls, Calls),
                Calls > 0
              ),
              [], Result),
    assertion(Result.status == exit(0)).

:- end_tests(instrumented).
