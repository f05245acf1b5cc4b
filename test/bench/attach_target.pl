% The program that attach_cost.pl attaches to. It loads no part of tickprof.

:- module(attach_target, []).
:- use_module(library(lists), [nextto/3]).
:- use_module(library(readutil), [read_file_to_string/3]).

:- public serve/0.

% Reads Times-Goal, runs Goal so often, and answers with a list of took(Seconds, Cpu, Stops).
serve :-
    read(Order),
    (   Order == end_of_file
    ->  true
    ;   Order = Times-Goal,
        with_output_to(string(_), findall(Took, ( between(1, Times, _), run(Goal, Took) ), Runs)),
        format("~q.~n", [Runs]),
        flush_output,
        serve
    ).

run(Goal, took(Seconds, Cpu, Stops)) :-
    stops(StopsBefore),
    statistics(cputime, CpuBefore),
    get_time(Start),
    once(user:Goal),
    get_time(End),
    statistics(cputime, CpuAfter),
    stops(StopsAfter),
    Seconds is End - Start,
    Cpu is CpuAfter - CpuBefore,
    Stops is StopsAfter - StopsBefore.

stops(Count) :-
    read_file_to_string('/proc/thread-self/status', Status, []),
    split_string(Status, "\n\t", "", Words),
    once(nextto("voluntary_ctxt_switches:", Text, Words)),
    number_string(Count, Text).
