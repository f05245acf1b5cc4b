:- module(test_start_up, []).
:- use_module(library(plunit)).
:- use_module(support/child).
:- use_module(support/programs, [must_equal/2]).

/** <module> What starting costs, in inferences, which do not depend on the machine's speed
*/

%   step(?Step, -Before, -Goal)

step(library, true, use_module(library(tickprof))).
step(command, true,
     ( use_module(library(tickprof/base/build), []), use_module(library(tickprof/cli)) )).
step(first_run, use_module(library(tickprof)), ( profinit, profon, profend )).
step(first_report, use_module(library(tickprof)), with_output_to(string(_), prof_report(Log, []))) :-
    checkout_path('test/golden/version_2.log', Log).

%   budget(?Step, ?OnVersion9, ?OnLater)
%
%   About a sixth above the counts of 9.2.9 and 10.1.12; those of 9.0.4 are a little lower. To
%   compile one library from source, such as library(lists), takes some 20,000.

budget(library,       63 000,  74 000).
budget(command,       42 000,  52 000).
budget(first_run,      1 100,   1 100).
budget(first_report, 122 000, 123 000).

budget(Step, Budget) :-
    budget(Step, OnVersion9, OnLater),
    ( current_prolog_flag(version_data, swi(9, _, _, _)) -> Budget = OnVersion9 ; Budget = OnLater ).

inferences(Step, Count) :-
    step(Step, Before, Goal),
    run_child(( Before, statistics(inferences, Start), Goal, statistics(inferences, End),
                Spent is End - Start, write(Spent)
              ),
              [library(false)], Result),
    must_equal(Result.status-Result.err, exit(0)-""),
    number_string(Count, Result.out).

must_keep_to(Step, Budget) :-
    inferences(Step, Count),
    (   Count =< Budget
    ->  true
    ;   throw(error(format("The step ~w takes ~D inferences, and its budget is ~D. Is something \c
                            compiled from source (set the flag verbose_load to full), or imported \c
                            that autoload/2 could leave until it is needed?", [Step, Count, Budget]),
                    _))
    ).

:- begin_tests(start_up).

test(a_step_keeps_to_its_budget, forall(budget(Step, Budget))) :-
    must_keep_to(Step, Budget).

:- end_tests(start_up).
