% The program that attach_cost.pl attaches to. It loads no part of tickprof.

:- module(attach_target, []).
:- use_module(library(lists), [nextto/3]).
:- use_module(library(readutil), [read_file_to_string/3]).

:- public serve/0.

% Runs each goal that it reads, and answers took(Seconds, SecondsOffCore, Stops).
serve :-
    read(Goal),
    (   Goal == end_of_file
    ->  true
    ;   \+ \+ answer(Goal),
        serve
    ).

answer(Goal) :-
    stops(StopsBefore),
    statistics(cputime, CpuBefore),
    get_time(Start),
    with_output_to(string(_), user:Goal),
    get_time(End),
    statistics(cputime, Cpu),
    stops(StopsAfter),
    Seconds is End - Start,
    OffCore is Seconds - (Cpu - CpuBefore),
    Stops is StopsAfter - StopsBefore,
    format("~q.~n", [took(Seconds, OffCore, Stops)]),
    flush_output.

stops(Count) :-
    read_file_to_string('/proc/thread-self/status', Status, []),
    split_string(Status, "\n\t", "", Words),
    once(nextto("voluntary_ctxt_switches:", Text, Words)),
    number_string(Count, Text).
