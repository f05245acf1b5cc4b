:- module(test_overhead, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(support/overhead).
:- use_module(support/skips, [unless_busy/2]).
:- use_module(support/work, [for_cpu_seconds/2]).

/** <module> What recording at the default rate may ask of the kernel

None of these counts depends on the machine's speed. A test that fails prints them by thread and
call, so lower a limit to see where they go.
*/

%   Wake-ups are for each second, as is all of `idle`. The rest is for each sample.
%
%                   system calls in    system calls in      page
%                   the program        tickprof's threads   faults   wake-ups
limits(busy_main,   2.3,               2.5,                 0.4,     35).
limits(busy_thread, Calls,             2.5,                 0.4,     35) :- thread_calls(Calls).
limits(idle,        0,                 90,                  2,       7).

% Only tcmalloc puts every thread's engine where it can be read in place.
thread_calls(Calls) :-
    read_file_to_string('/proc/self/maps', Maps, []),
    ( sub_string(Maps, _, _, _, tcmalloc) -> Calls = 2.3 ; Calls = 4.5 ).

% Up to a third of the runs are over a limit, as when strace makes a timer look locked onto a loop
% and the ticker takes over. A real cost shows in all of them.
attempts(13).

breach(Program, Counts, no_sample) :-
    Program \== idle,
    \+ memberchk(count(_, call(rt_sigreturn), _), Counts).
breach(Program, Counts, over(Owner, What, Total > Limit)) :-
    limits(Program, InProgram, InProfiler, Faults, Wakeups),
    member(Owner-What-Limit, [ program-call(_)-InProgram, profiler-call(_)-InProfiler,
                               _-fault-Faults, _-wakeup-Wakeups
                             ]),
    aggregate_all(sum(Rate), ( member(count(Thread, What, Rate), Counts), thread_owner(Thread, Owner) ),
                  Total),
    Total > Limit.

% A thread that gets a fifth of a core or less has too few samples to judge by.
keeps_to_limits(Program, Attempts) :-
    overhead(Program, Counts),
    findall(Breach, breach(Program, Counts, Breach), Breaches),
    (   Breaches == []
    ->  true
    ;   Attempts > 1
    ->  Left is Attempts - 1,
        keeps_to_limits(Program, Left)
    ;   print_overhead(Program, Counts),
        unless_busy(for_cpu_seconds(0.2, true), assertion(Breaches == []))
    ).

% Under a slower kernel, the ticker takes a busy thread's samples.
has_timer(Program) :-
    tickprof_foreign:'$tickprof_kernel_tick'(Microseconds),
    ( Program == idle -> true ; Microseconds =< 4000 ).

:- begin_tests(overhead).

test(counts_keep_to_their_limits, forall(( limits(Program, _, _, _, _), has_timer(Program) ))) :-
    attempts(Attempts),
    keeps_to_limits(Program, Attempts).

:- end_tests(overhead).
