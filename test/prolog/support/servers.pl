:- module(servers,
          [ generate/1,                 % +Answers
            converse/1,                 % +Rounds
            serve_rounds/2,             % +Workers, +Rounds
            with_workers/3,             % +Count, -Workers, :Goal
            follow_frames/2,            % +Frames, +Steps
            brief_job/1                 % +Steps
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(stopwatch).

/** <module> What servers do, in shapes that are hard to sample
*/

:- meta_predicate with_workers(+, -, 0).

spin(0) :- !.
spin(N) :- M is N - 1, spin(M).

%   An engine gives an answer every few microseconds.
generate(Answers) :-
    setup_call_cleanup(engine_create(x, ( repeat, spin(100) ), Engine),
                       forall(between(1, Answers, _), engine_next(Engine, _)),
                       engine_destroy(Engine)).

%   Round trips of messages take turns with computing. The stopwatch has `asks` and `computes`.
converse(Rounds) :-
    thread_self(Me),
    setup_call_cleanup(thread_create(echo(Me), Echo),
                       forall(between(1, Rounds, _),
                              ( timed(asks, asks(Echo)), timed(computes, computes) )),
                       ( thread_send_message(Echo, stop), thread_join(Echo) )).

echo(Client) :-
    thread_get_message(Message),
    (   Message == stop
    ->  true
    ;   thread_send_message(Client, echoed),
        echo(Client)
    ).

asks(Echo) :-
    forall(between(1, 10, _), ( thread_send_message(Echo, ping), thread_get_message(echoed) )).

computes :- spin(20000).

with_workers(Count, Workers, Goal) :-
    length(Workers, Count),
    setup_call_cleanup(maplist(start_worker, Workers), once(Goal), maplist(stop_worker, Workers)).

start_worker(Worker) :-
    thread_create(work_until_stopped, Worker, [c_stack(200000)]).

stop_worker(Worker) :-
    thread_send_message(Worker, stop),
    thread_join(Worker).

work_until_stopped :-
    thread_get_message(Order),
    (   Order == stop
    ->  true
    ;   request,
        work_until_stopped
    ).

request :- timed(requests, spin(20000)).

%   Each worker gets a request of about a millisecond in each round.
serve_rounds(Workers, Rounds) :-
    forall(( between(1, Rounds, _), member(Worker, Workers) ),
           ( thread_send_message(Worker, request), sleep(0.002) )),
    sleep(0.02).

%   Works briefly every 20 ms by the clock, which is in step with any usual kernel's tick.
follow_frames(Frames, Steps) :-
    forall(between(1, Frames, _),
           ( get_time(Now),
             Wait is (floor(Now * 50) + 1) / 50 - Now,
             sleep(Wait),
             timed(frames, brief_job(Steps))
           )).

brief_job(Steps) :- \+ \+ spin(Steps).
