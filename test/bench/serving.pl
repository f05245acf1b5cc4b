:- module(serving, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(http/http_dispatch), [http_dispatch/1]).
:- use_module(library(http/thread_httpd), [http_server/2]).
:- use_module(library(lists), [member/2, numlist/3]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(library(tickprof)).
:- use_module('../prolog/support/sampling', [sampled/4, share/5]).
:- use_module('../prolog/support/servers').
:- use_module('../prolog/support/stopwatch', [taken/2, timed/2]).
:- use_module('../prolog/support/work', [for_cpu_seconds/2, steps_for/3]).

/** <module> The shares of what servers do, and the cost of a server that does nothing
*/

:- public shares/1, rare_threads/1, brief_threads/1, idle/0.

shares(Setting) :-
    Usual = [sample_rate(250)],
    sampled(generate(200000), 500, Usual, Engine),
    percent(Engine, _{kind:unknown}, EngineUnknown),
    with_workers(400, Workers, sampled(serve_rounds(Workers, 3), 1, Usual, Pool)),
    percent(Pool, _{kind:unknown}, PoolUnknown),
    sampled(converse(16000), 1, [threads([main])|Usual], Messages),
    maplist(taken, [asks, computes], [Asking, Computing]),
    percent(Messages, _{kind:unknown}, MessagesUnknown),
    percent(Messages, _{predicate:servers:computes/0}, Computes),
    steps_for(0.0004, brief_job, Steps),
    sampled(follow_frames(300, Steps), 0, Usual, Frames),
    percent(Frames, _{predicate:servers:brief_job/1}, Framing),
    taken(frames, Framed),
    prof_summary(Frames, Summary),
    format("~w: unknown ~1f% in an engine, ~1f% among 400 workers; \c
            work between round trips ~1f% against ~1f%, with ~1f% unknown; work every 20 ms ~1f% against ~1f%~n",
           [ Setting, EngineUnknown, PoolUnknown, Computes, 100 * Computing / (Asking + Computing),
             MessagesUnknown, Framing, 100 * Framed / Summary.seconds
           ]).

rare_threads(Pause) :-
    forall(member(Clock, [cpu, wall]),
           ( sampled(forall(between(1, 30, _), job_after(Pause)), 0,
                     [time(Clock), sample_rate(250)], Profile),
             taken(jobs, Truth),
             percent(Profile, _{predicate:serving:job/0}, Percent),
             prof_summary(Profile, Summary),
             format("A new thread every ~w s, in ~w time: ~0f% of its work is seen~n",
                    [Pause, Clock, Percent * Summary.seconds / Truth])
           )).

% Pauses of one length would keep the jobs in step with the ticker's sleeps.
job_after(Pause) :-
    Seconds is Pause * (0.8 + 0.4 * random_float),
    sleep(Seconds),
    thread_create(timed(jobs, job), Thread),
    thread_join(Thread).

job :-
    \+ \+ for_cpu_seconds(0.06, numlist(1, 1000, _)).

brief_threads(Microseconds) :-
    steps_for(Microseconds / 1000000, brief_job, Steps),
    sampled(forall(between(1, 5000, _),
                   ( thread_create(timed(jobs, brief_job(Steps)), Thread), thread_join(Thread) )),
            500, [sample_rate(250)], Profile),
    taken(jobs, Truth),
    percent(Profile, _{predicate:servers:brief_job/1}, Percent),
    prof_summary(Profile, Summary),
    format("Threads that work for ~d us: ~0f% of their work is seen~n",
           [Microseconds, Percent * Summary.seconds / Truth]).

percent(Profile, Pattern, Percent) :-
    share(Profile, [], Pattern, total, Share),
    Percent is 100 * Share.

idle :-
    http_server(http_dispatch, [port('127.0.0.1':_), silent(true)]),
    profinit,
    profon,
    sleep(7),
    profiler_seconds(Before),
    sleep(10),
    profiler_seconds(After),
    format("An idle server: the profiler's threads use ~3f% of a core~n", [10 * (After - Before)]).

profiler_seconds(Seconds) :-
    expand_file_name('/proc/self/task/*', Tasks),
    aggregate_all(sum(Nanoseconds),
                  ( member(Task, Tasks),
                    first_word(Task, comm, "tickprof"),
                    first_word(Task, schedstat, Digits),
                    number_string(Nanoseconds, Digits)
                  ),
                  Sum),
    Seconds is Sum / 1.0e9.

first_word(Task, Name, Word) :-
    atomic_list_concat([Task, Name], /, File),
    read_file_to_string(File, Text, []),
    split_string(Text, " ", "\n", [Word|_]).
