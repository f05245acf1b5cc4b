:- module(busy,
          [ spin/1,                     % +Seconds
            spin_deep/2,                % +Depth, +Seconds
            spin_until/1,               % :Condition
            say/1,                      % +Text
            touch/1                     % +File
          ]).

/** <module> Work for a child process, measured in its thread's CPU time
*/

:- meta_predicate spin_until(0).

spin(Seconds) :-
    statistics(cputime, Start),
    repeat,
    \+ count_to(5000),
    statistics(cputime, Now),
    Now - Start >= Seconds,
    !.

count_to(Limit) :-
    between(1, Limit, Number),
    Number < 0.

spin_deep(0, Seconds) :-
    !,
    spin(Seconds).
spin_deep(Depth, Seconds) :-
    Rest is Depth - 1,
    spin_deeper(Rest, Seconds),
    nonvar(Rest).

spin_deeper(Depth, Seconds) :-
    spin_deep(Depth, Seconds),
    nonvar(Depth).

spin_until(Condition) :-
    repeat,
    spin(0.02),
    call(Condition),
    !.

say(Text) :-
    writeln(Text),
    flush_output.

touch(File) :-
    open(File, write, Out),
    close(Out).
