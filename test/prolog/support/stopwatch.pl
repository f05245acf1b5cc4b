:- module(stopwatch,
          [ reading/2,                  % +Clock, -Seconds
            timed/2,                    % +Counter, :Goal
            timed/3,                    % +Clock, +Counter, :Goal
            taken/2                     % +Counter, -Seconds
          ]).
:- use_module(library(lists), [nth1/3]).
:- use_module(library(readutil), [read_file_to_string/3]).

/** <module> The kernel's clocks, as the truth that samples are compared with
*/

:- meta_predicate
    timed(+, 0),
    timed(+, +, 0).

reading(wall, Seconds) :-
    get_time(Seconds).
reading(cpu, Seconds) :-
    statistics(cputime, Seconds).
reading(user, Seconds) :-
    read_file_to_string('/proc/thread-self/stat', Text, []),
    split_string(Text, " ", "", Fields),
    nth1(14, Fields, Field),
    number_string(Hundredths, Field),
    Seconds is Hundredths / 100.

timed(Counter, Goal) :-
    timed(cpu, Counter, Goal).

timed(Clock, Counter, Goal) :-
    reading(Clock, Before),
    call(Goal),
    reading(Clock, After),
    flag(Counter, Sum, Sum + After - Before).

%   Also resets Counter.
taken(Counter, Seconds) :-
    flag(Counter, Seconds, 0).
