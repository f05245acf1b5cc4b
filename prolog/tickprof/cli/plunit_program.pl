:- module(tickprof_plunit_program, []).
:- use_module('../base/packages', [package_call/1]).
:- use_module(messages, [complain/1]).

/** <module> The program that tickprof test runs: load the files in `argv`, and run their tests
*/

:- public run_suite/0.

run_suite :-
    current_prolog_flag(argv, Files),
    set_prolog_flag(argv, []),
    statistics(errors, Before),
    load_files(user:Files, [if(not_loaded)]),
    package_call(load_test_files([])),
    statistics(errors, After),
    (   After > Before
    ->  complain(caution("the tests were not run, since loading them gave errors.")),
        halt(1)
    ;   \+ package_call(current_test(_, _, _, _, _))
    ->  complain(caution("these files hold no plunit tests.")),
        halt(1)
    ;   package_call(run_tests())
    ->  true
    ;   halt(1)
    ).
