:- module(test_inferences, []).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/profile/profile', [profile_sum/3]).
:- use_module(support/child).
:- use_module(support/commands).
:- use_module(support/log_writer).
:- use_module(support/programs, [write_lines/3]).
:- use_module(support/sampling, [between_bounds/3]).

/** <module> The exact number of a run's inferences, and comparing runs by it
*/

:- meta_predicate inferences_of(0, -), recorded(0, -).

steps(0) :- !.
steps(N) :- succ(M, N), steps(M).

per_step(Count) :-
    statistics(inferences, Before),
    steps(1000),
    statistics(inferences, After),
    Count is (After - Before) // 1000.

log_inferences(Log, Count) :-
    prof_load(Log, Profile),
    profile_sum(Profile, inferences, Count).

recorded(Goal, Count) :-
    with_directory(Directory,
                   ( setup_call_cleanup(profinit([dir(Directory)]), once(Goal), profend),
                     log_inferences(latest, Count)
                   )).

inferences_of(Goal, Count) :-
    recorded(( profon, Goal, profoff ), Count).

work(own_thread, 10000, steps(10000)).
work(joined_threads, 50000, forall(between(1, 5, _), ( thread_create(steps(10000), T), thread_join(T) ))).
work(a_thread_that_fails, 10000, ( thread_create(( steps(10000), fail ), T), thread_join(T, _) )).
work(a_thread_in_a_thread, 10000,
     ( thread_create(( thread_create(steps(10000), U), thread_join(U) ), T), thread_join(T) )).
work(a_detached_thread, 10000,
     ( thread_self(Me),
       thread_create(( steps(10000), thread_send_message(Me, done) ), _, [detached(true)]),
       thread_get_message(done)
     )).
work(an_engine, 10000, ( engine_create(x, steps(10000), E), engine_next(E, _), engine_destroy(E) )).
work(a_pause, 20000, ( steps(10000), profoff, steps(70000), profon, steps(10000) )).
work(a_report, 10000, ( steps(10000), prof_rows(latest, [], _) )).
work(collections, 10000, ( steps(10000), garbage_collect, garbage_collect_atoms )).

older_thread(Thread) :-
    thread_self(Me),
    thread_create(forall(between(1, 2, _),
                         ( thread_get_message(Count), steps(Count), thread_send_message(Me, done) )),
                  Thread),
    ask(Thread, 70000).

ask(Thread, Count) :-
    thread_send_message(Thread, Count),
    thread_get_message(done).

program(Directory, Name, Lines) :-
    atomic_list_concat([Directory, /, Name], Path),
    write_lines(Path, Lines, []).

run_inferences(Directory, Arguments, Count) :-
    run_tickprof([run, '--file=log', '--overwrite'|Arguments], Directory, Result),
    assertion(Result.status == exit(0)),
    atom_concat(Directory, '/log', Log),
    log_inferences(Log, Count).

gate(Directory, OldEvents, NewEvents, Result) :-
    forall(member(Name-Events, [old-OldEvents, new-NewEvents]),
           ( atomic_list_concat([Directory, /, Name], Log),
             append(Events, [end(1)], All),
             write_log(Log, [header([version(3)])|All])
           )),
    run_tickprof([diff, '--compare=inferences', '--fail-above=0', old, new], Directory, Result).

:- begin_tests(inferences).

test(all_of_the_programs_are_counted, forall(work(_, Steps, Goal))) :-
    per_step(Each),
    inferences_of(Goal, Count),
    between_bounds(Each * Steps, Each * Steps + 250, Count).

test(an_older_thread_counts_from_the_start_of_the_run) :-
    per_step(Each),
    older_thread(Thread),
    inferences_of(( ask(Thread, 10000), thread_join(Thread) ), Count),
    between_bounds(Each * 10000, Each * 10000 + 250, Count).

test(many_brief_threads_give_one_figure, Counts = [_]) :-
    Goal = forall(between(1, 20, _),
                  ( findall(T, ( between(1, 10, _), thread_create(steps(100), T) ), Threads),
                    forall(member(Thread, Threads), thread_join(Thread))
                  )),
    findall(Count, ( between(1, 5, _), inferences_of(Goal, Count) ), All),
    sort(All, Counts).

test(loading_is_left_out) :-
    with_directory(Directory,
                   ( program(Directory, 'p.pl', [ ":- numlist(1, 50000, L), sum_list(L, _).",
                                                  "main :- numlist(1, 500, L), list_to_heap([], _),",
                                                  "        use_module(library(clpb)), sum_list(L, _)."
                                                ]),
                     findall(Count, ( between(1, 2, _), run_inferences(Directory, ['-g', main, 'p.pl'], Count) ),
                             [First, Second])
                   )),
    assertion(First == Second),
    between_bounds(1000, 2500, First).

test(so_is_that_of_a_program_which_records_itself) :-
    with_directory(Directory,
                   ( program(Directory, 'p.pl', [ ":- use_module(library(tickprof)).",
                                                  ":- numlist(1, 50000, L), sum_list(L, _).",
                                                  "main :- numlist(1, 5000, L), sum_list(L, _)."
                                                ]),
                     atom_concat(Directory, '/p.pl', File),
                     run_child(main, [library(false), load([File]), cwd(Directory),
                                      env(['TICKPROF'='[file(log)]'])], _),
                     atom_concat(Directory, '/log', Log),
                     log_inferences(Log, Count)
                   )),
    between_bounds(10000, 25000, Count).

test(a_directive_that_starts_a_run_is_the_program) :-
    inferences_of(true, _),
    with_directory(Directory,
                   ( program(Directory, 'p.pl', [":- tickprof:profon, test_inferences:steps(10000), tickprof:profoff."]),
                     atom_concat(Directory, '/p.pl', File),
                     recorded(load_files(File, []), Count)
                   )),
    per_step(Each),
    between_bounds(Each * 10000, Each * 10000 + 250, Count).

test(a_run_that_counts_calls_has_no_figure, Count == 0) :-
    with_directory(Directory,
                   ( program(Directory, 'p.pl', ["main :- numlist(1, 500, _)."]),
                     run_inferences(Directory, ['-g', main, '--count=calls', 'p.pl'], Count)
                   )).

test(the_gate_is_exact, forall(member(New-Status-Verdict, [1000-0-same, 1001-1-slower, 999-0-faster]))) :-
    with_directory(Directory, gate(Directory, [inferences(1000)], [inferences(New)], Result)),
    assertion(Result.status == exit(Status)),
    assertion(contains(Result.out, Verdict)).

test(a_log_without_a_figure_is_refused,
     forall(member(Events-Text, [[]-"holds no count of inferences", [inferences(30)]-"outside loading"]))) :-
    with_directory(Directory, gate(Directory, [inferences(1000)], Events, Result)),
    assertion(Result.status == exit(1)),
    assertion(contains(Result.err, Text)).

:- end_tests(inferences).
