:- module(bench_child,
          [ time_one_run/0
          ]).
:- use_module(modes, [mode/3]).

/** <module> The process that is measured

It loads as little as it can, so that `plain` is the program alone.
*/

%!  time_one_run is semidet.
%
%   Run `MODE PROGRAM_FILE RESULT_FILE` from the command line. The result is the term
%   times(Elapsed, CPU), in seconds; CPU covers all threads, the profiler's too.

time_one_run :-
    current_prolog_flag(argv, [Mode, Program, ResultFile]),
    mode(Mode, Setup, Goal),
    once(user:Setup),
    load_files(user:Program, []),
    % What loading left on the stacks differs by mode, and would move the collections.
    garbage_collect,
    trim_stacks,
    clocks(Elapsed0, CPU0),
    once(user:Goal),
    clocks(Elapsed1, CPU1),
    Elapsed is Elapsed1-Elapsed0,
    CPU is CPU1-CPU0,
    setup_call_cleanup(
        open(ResultFile, write, Out),
        format(Out, "~q.~n", [times(Elapsed, CPU)]),
        close(Out)).

clocks(Elapsed, CPU) :-
    get_time(Elapsed),
    statistics(process_cputime, CPU).
