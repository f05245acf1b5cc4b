% Programs to attach to. None loads tickprof, and each says `ready` when it has begun.

:- use_module(library(lists), [member/2]).
:- use_module(library(socket)).

ready :- writeln(ready), flush_output.

spin(0) :- !.
spin(N) :- M is N - 1, spin(M).

light :- spin(10000).
heavy :- spin(30000).

quarters :- ready, repeat, light, heavy, fail.

% Another thread does the work. Between rounds, it spends about as long in the kernel.
quarters_beside_kernel :-
    thread_create(( ready, repeat, forall(between(1, 5, _), ( light, heavy )),
                    forall(between(1, 5, _), call_kernel), fail
                  ),
                  Thread),
    thread_join(Thread).

call_kernel :-
    open('/dev/urandom', read, In, [type(binary)]),
    set_stream(In, buffer_size(500000)),
    peek_byte(In, _),
    close(In).

with_sleeper :-
    thread_create(( thread_get_message(_), ready ), _, [alias(sleeper)]),
    quarters.

% Threads come and go, and so do children. On a shared core the brief threads end before a tracer has
% named and stopped them, so every other one lives long enough to be sampled.
churn :-
    ready,
    repeat,
    forall(( between(1, 5, _), member(Steps, [3000, 300000]) ),
           ( thread_create(spin(Steps), T), thread_join(T) )),
    shell(true),
    fail.

% Computes until its input ends, and acknowledges each signal.
count_signals :-
    on_signal(usr1, _, count_signal),
    ready,
    once(( repeat, spin(2000), wait_for_input([user_input], [_], 0.00001) )),
    flag(signals, Count, Count),
    format("~d signals~n", [Count]).

count_signal(_) :-
    flag(signals, Count, Count + 1),
    format("got ~d~n", [Count]),
    flush_output.

% Is entering a wait nearly all the time. Prints each that was early or had the wrong result.
enter_waits :-
    tcp_socket(Listener), tcp_bind(Listener, '127.0.0.1':Port), tcp_listen(Listener, 1),
    tcp_connect('127.0.0.1':Port, Pair, [bypass_proxy(true)]),
    stream_pair(Pair, Silent, _),
    ready,
    thread_self(Me),
    forall(( between(1, 300, _),
             member(Wait, [ sleep(0.001), wait_for_input([Silent], [], 0.001),
                            \+ thread_get_message(Me, _, [timeout(0.001)])
                          ])
           ),
           timed_wait(Wait)),
    writeln(done).

timed_wait(Wait) :-
    Steps is random(4000),
    spin(Steps),
    get_time(Start),
    (   call(Wait), get_time(End), End - Start > 0.00095
    ->  true
    ;   format("disturbed: ~q~n", [Wait])
    ).

% Waits far down in a recursion, beside a thread that computes and one with a hostile name.
stuck :-
    thread_create(( repeat, light, fail ), _, [alias(busy)]),
    thread_create('\e[2Jwait', _, [alias('\e]0;title\a')]),
    numlist(1, 100000, List),
    descend(List),
    ready(List).

'\e[2Jwait' :- thread_get_message(_), ready.

ready(_).

descend([]) :- hand_over.
descend([_|Rest]) :- descend(Rest), ready(Rest).

hand_over :- ready, listen.

listen :-
    read(_),
    ready.

% Runs each goal that it is sent, and says how long that took.
obey :-
    ready,
    repeat,
    read(Number-Goal),
    get_time(Start),
    once(Goal),
    get_time(End),
    Seconds is End - Start,
    format("took(~d, ~w).~n", [Number, Seconds]),
    flush_output,
    fail.
