:- module(crashes, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../prolog/support/child', [contains/2, run_child/3]).

/** <module> How often a tick cuts short the backtrace that Prolog prints when it crashes
*/

:- public backtraces/1.

backtraces(Runs) :-
    forall(member(Start, [true, (profinit, profon), (profinit([sample_rate(10000)]), profon)]),
           ( aggregate_all(count, ( between(1, Runs, _), backtrace_is_cut(Start) ), Cut),
             format("After ~q: ~d of ~d backtraces cut short~n", [Start, Cut, Runs])
           )).

% The random work keeps the crash out of step with the ticks.
backtrace_is_cut(Start) :-
    Steps is 200000 + random(400000),
    run_child(( Start, forall(between(1, Steps, _), true),
                current_prolog_flag(pid, Me), process_kill(Me, segv), sleep(30)
              ),
              [], Result),
    get_dict(err, Result, Printed),
    \+ contains(Printed, "Running on_halt hooks").
