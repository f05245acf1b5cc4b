:- module(test_last_calls, []).
:- use_module(library(lists), [member/2, numlist/3]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(programs/chains, []).
:- use_module(support/child).
:- use_module(support/routed_programs).
:- use_module(support/sampling).

/** <module> Frames that last calls replaced come back, and none is invented
*/

chain_profile(Name, Profile) :-
    sampled(forall(between(1, 5, _), chains:top(Name)), 200, [], Profile).

% Pattern's rows have nearly all the time that spin/1 has.
must_hold_the_work(Profile, Options, Pattern) :-
    share(Profile, [], _{predicate:chains:spin/1}, total, Work),
    share(Profile, Options, Pattern, total, Share),
    between_bounds(0.85 * Work, 1.001, Share).

has_row(Profile, Options, Pattern) :-
    prof_rows(Profile, Options, Rows),
    member(Row, Rows),
    Pattern :< Row,
    !.

:- begin_tests(last_calls).

test(one_chain_has_its_lines) :-
    chain_profile(step, Profile),
    must_hold_the_work(Profile, [by(line)], _{predicate:chains:step/1, line:12}),
    must_hold_the_work(Profile, [by(line)], _{predicate:chains:joined/0, line:15}),
    \+ has_row(Profile, [by(line)], _{predicate:chains:step/1, line:10}).

test(several_chains_show_what_they_share) :-
    chain_profile(either, Profile),
    forall(member(Pattern, [ _{predicate:chains:either/1}, _{name:"<last calls>"},
                             _{predicate:chains:shared/0}
                           ]),
           must_hold_the_work(Profile, [], Pattern)),
    \+ has_row(Profile, [], _{predicate:chains:right/0}).

% The pack has loaded library(apply) compiled, and a thread's root trusts only a first load.
test(a_compiled_library_is_followed_at_the_root_of_a_thread) :-
    run_child("use_module(library(apply)), use_module(library(lists)), numlist(1, 50, L), \c
               assertz((wait(_) :- sleep(0.005))), profinit([time(wall)]), profon, \c
               thread_create(maplist(wait, L), T), thread_join(T), profend, \c
               prof_report(latest, [focus(sleep/1), hide(none)])", [], Result),
    ( current_predicate(apply:maplist_/2) -> Loop = "maplist_/2" ; Loop = "maplist/2" ),
    assertion(contains(Result.out, Loop)),
    assertion(\+ contains(Result.out, "<last calls>")).

test(a_long_loop_gives_few_stacks) :-
    chain_profile(even, Profile),
    must_hold_the_work(Profile, [], _{predicate:chains:odd/1}),
    with_directory(Directory,
                   ( directory_file_path(Directory, folded, File),
                     prof_export(Profile, folded, File),
                     read_file_to_string(File, Text, [])
                   )),
    split_string(Text, "\n", "", Stacks),
    length(Stacks, Count),
    between_bounds(2, 40, Count).

test(a_large_table_hides_nothing, cleanup(retractall(chains:fact(_)))) :-
    forall(between(1, 100000, N), assertz(chains:fact(N))),
    chain_profile(lookup, Profile),
    must_hold_the_work(Profile, [], _{predicate:chains:found/0}).

test(the_log_of_a_killed_run_is_enough) :-
    checkout_path('test/prolog/programs/chains.pl', Program),
    with_child("profinit([file(log), sample_rate(2000)]), profon, repeat, chains:top(step), fail",
               [load([Program])], Child,
               ( directory_file_path(Child.directory, log, Log),
                 await(Child, ( catch(prof_summary(Log, Summary), _, fail),
                                get_dict(ticks, Summary, Ticks),
                                Ticks > 200
                              )),
                 signal_child(Child, kill),
                 finish_child(Child, _),
                 must_hold_the_work(Log, [by(line)], _{predicate:chains:joined/0, line:15})
               )).

% Over half of the calls are found, and with no recovery a sixth.
test(random_programs_show_only_calls_that_they_made, False == []) :-
    numlist(1, 100, Seeds),
    with_directory(Directory, routed_truth(Seeds, Directory, Truth)),
    _{false:False, made:Made, found:Found} :< Truth,
    between_bounds(Made / 3, Made, Found).

:- end_tests(last_calls).
