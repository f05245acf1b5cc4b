:- module(rates, []).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../prolog/tickprof').
:- use_module('../prolog/support/child', [with_directory/2]).
:- use_module('../prolog/support/stopwatch', [reading/2]).

/** <module> The rate that a busy thread is sampled at, against the one asked for
*/

:- public main/0.

:- multifile user:message_hook/3.

% The table shows this limit.
user:message_hook(tickprof(user_rate(_)), warning, _).

main :-
    current_prolog_flag(argv, Arguments),
    (   least_seconds(Arguments, Seconds)
    ->  print_table(Seconds)
    ;   format(user_error, "Usage: scripts/bench-rates [--seconds=NUMBER]~n", []),
        halt(2)
    ).

least_seconds([], 2).
least_seconds([Argument], Seconds) :-
    atom_concat('--seconds=', Text, Argument),
    atom_number(Text, Seconds),
    Seconds > 0.

print_table(Least) :-
    print_row([clock, 'asked Hz', 'got Hz', ratio, seconds, kernel, ratio]),
    forall(( member(Clock, [cpu, user, wall]),
             member(Rate, [1, 10, 100, 250, 1000, 2500, 5000, 10000])
           ),
           measure_row(Clock, Rate, Least)).

measure_row(Clock, Rate, Least) :-
    % A count of ticks is off by one or two, which must be small beside it.
    Duration is Least * max(1, 15 / Rate),
    record(Clock, Rate, Duration, Summary, Kernel),
    Achieved is Summary.ticks / Kernel,
    maplist(decimal,
            [1-Achieved, 3-(Achieved / Rate), 3-Summary.seconds, 3-Kernel,
             3-(Summary.seconds / Kernel)],
            Figures),
    print_row([Clock, Rate|Figures]).

decimal(Digits-Expression, Text) :-
    Value is Expression,
    format(string(Text), "~*f", [Digits, Value]).

print_row(Cells) :-
    format("~w~t~6|~t~w~10+~t~w~10+~t~w~8+~t~w~10+~t~w~10+~t~w~8+~n", Cells),
    flush_output.

record(Clock, Rate, Duration, Summary, Kernel) :-
    thread_self(Me),
    with_directory(Directory,
                   ( profinit([dir(Directory), time(Clock), sample_rate(Rate), threads([Me])]),
                     profon,
                     compute(Clock, Duration, Kernel),
                     profend,
                     prof_summary(latest, Summary)
                   )).

compute(Clock, Duration, Taken) :-
    reading(Clock, Start),
    repeat,
    spin(200000),
    reading(Clock, Now),
    Taken is Now - Start,
    Taken >= Duration,
    !.

spin(0) :- !.
spin(N) :- M is N - 1, spin(M).
