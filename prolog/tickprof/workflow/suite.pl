:- module(tickprof_suite,
          [ suite_dice/2                % +Spec, -Rows
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(error), [must_be/2, permission_error/3]).
:- use_module(library(lists), [append/2, list_to_set/2, member/2]).
:- use_module('../count/loaded', [loaded_predicate/4, retire_unloaded/0]).
:- use_module('../base/packages', [package_call/1]).
:- use_module('../profile/profile', [file_logs/2]).
:- use_module('../record/recording', [close_run/0, delete_temporary_logs/0, latest_log/1, open_run/2]).
:- use_module('../profile/replays', [freeing_replays/1]).
:- use_module('../rows/slices', [add_run/4, spectrum_dice/2]).

/** <module> Run plunit tests, each as a run of its own, and dice them
*/

:- thread_local latest_summary/1.

%!  suite_dice(+Spec, -Rows:list(dict)) is det.
%
%   See prof_dice_tests/2.

suite_dice(Spec, Rows) :-
    must_be(ground, Spec),
    spec_tests(Spec, Listed),
    list_to_set(Listed, Tests),
    must_have_counters,
    foldl(add_test, Tests, []-[], Spectrum-Outcomes),
    maplist(occurrences(Outcomes), [passing, failing, skipped], [Passed, Failed, Skipped]),
    print_message(informational, tickprof(diced(Passed, Failed, Skipped))),
    spectrum_dice(Spectrum, Rows).

occurrences(Outcomes, Outcome, Count) :-
    findall(Outcome, member(Outcome, Outcomes), Found),
    length(Found, Count).

spec_tests(Specs, Tests), is_list(Specs) =>
    maplist(spec_tests, Specs, Nested),
    append(Nested, Tests).
spec_tests(all, Tests) =>
    matching_tests(_:_, existence_error(unit_test, all), Tests).
spec_tests(Unit:Names, Tests), is_list(Names) =>
    findall(Unit:Name, member(Name, Names), Specs),
    spec_tests(Specs, Tests).
spec_tests(Unit:Name, Tests) =>
    matching_tests(Unit:Name, existence_error(unit_test, Unit:Name), Tests).
spec_tests(Unit, Tests) =>
    must_be(atom, Unit),
    matching_tests(Unit:_, existence_error(unit_test, Unit), Tests).

matching_tests(Unit:Name, Error, Tests) :-
    findall(Unit:Name, package_call(current_test(Unit, Name, _, _, _)), Tests),
    (   Tests == []
    ->  throw(error(Error, _))
    ;   true
    ).

must_have_counters :-
    retire_unloaded,
    (   loaded_predicate(_, _, _, _)
    ->  true
    ;   throw(error(tickprof_not_instrumented, _))
    ).

add_test(Test, Spectrum0-Outcomes, Spectrum-[Outcome|Outcomes]) :-
    setup_call_cleanup(open_test_run(File),
                       ( test_outcome(Test, Outcome),
                         ignore(close_run),
                         add_outcome(Outcome, File, Spectrum0, Spectrum)
                       ),
                       ( ignore(close_run), delete_temporary_logs )).

open_test_run(File) :-
    (   open_run([], temporary)
    ->  latest_log(File)
    ;   latest_log(Open),
        permission_error(start, profile_run, Open)
    ).

add_outcome(skipped, _, Spectrum0, Spectrum) =>
    Spectrum = Spectrum0.
add_outcome(Outcome, File, Spectrum0, Spectrum) =>
    freeing_replays(( file_logs(File, [Log]), add_run(Outcome, Log, Spectrum0, Spectrum) )).

% run_tests/1 also succeeds for a test that it skips. Only its summary tells them apart.
test_outcome(Test, Outcome) :-
    retractall(latest_summary(_)),
    setup_call_cleanup(
        asserta((user:thread_message_hook(plunit(Message), _, _) :- tickprof_suite:heard(Message)),
                Hook),
        ( package_call(run_tests(Test)) -> Succeeded = true ; Succeeded = false ),
        erase(Hook)),
    (   retract(latest_summary(Summary))
    ->  summary_outcome(Succeeded, Summary, Outcome)
    ;   Outcome = skipped
    ).

:- public heard/1.

% Failures are expected here and are kept quiet, but a broken setup is not.
heard(Message) :-
    (   is_dict(Message, plunit)
    ->  retractall(latest_summary(_)),
        assertz(latest_summary(Message))
    ;   Message \= error(_, _, _)
    ).

summary_outcome(Succeeded, Summary, Outcome) :-
    (   ( Succeeded == false ; Summary.get(timeout, 0) > 0 )
    ->  Outcome = failing
    ;   Summary.passed > 0
    ->  Outcome = passing
    ;   Outcome = skipped
    ).
