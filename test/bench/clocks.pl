:- module(clocks, []).
:- use_module(library(lists), [max_list/2, min_list/2]).
:- use_module(library(tickprof)).
:- use_module('../prolog/support/sampling', [sampled/4, share/5]).
:- use_module('../prolog/support/servers', [brief_job/1, follow_frames/2]).
:- use_module('../prolog/support/stopwatch', [taken/2, timed/2]).
:- use_module('../prolog/support/work', [steps_for/3]).

/** <module> Work that follows the clock, or comes in very short bursts
*/

:- public shares/1.
:- meta_predicate print_range(+, 1).

shares(Setting) :-
    format("~w, five runs:~n", [Setting]),
    print_range("a quarter of a loop in step, error in points", in_step_error),
    print_range("0.4 ms every 20 ms, per cent unknown", periodic_unknown),
    print_range("jobs of 30 us by message, error in points", message_error).

print_range(Title, Figure) :-
    findall(Value, ( between(1, 5, _), once(call(Figure, Value)) ), Values),
    min_list(Values, Least),
    max_list(Values, Most),
    format("  ~s: ~1f to ~1f~n", [Title, Least, Most]).

% Beside other work the quarter has no fixed share of the CPU time, so each part is timed.
in_step_error(Points) :-
    get_time(Now),
    First is ceiling(Now / 0.004),
    Last is First + 750,
    sampled(forall(between(First, Last, Turn), turn(Turn)), 0, [sample_rate(250)], Profile),
    taken(short, Short),
    taken(long, Long),
    share(Profile, [], _{predicate:clocks:short/1}, total, SeenShort),
    share(Profile, [], _{predicate:clocks:long/1}, total, SeenLong),
    Points is 100 * (SeenShort / (SeenShort + SeenLong) - Short / (Short + Long)).

turn(Turn) :-
    Middle is Turn * 0.004 + 0.001,
    End is Middle + 0.003,
    timed(short, short(Middle)),
    timed(long, long(End)).

short(End) :- get_time(Now), ( Now < End -> short(End) ; true ).
long(End) :- get_time(Now), ( Now < End -> long(End) ; true ).

periodic_unknown(Percent) :-
    steps_for(0.0004, brief_job, Steps),
    sampled(follow_frames(150, Steps), 0, [sample_rate(250)], Profile),
    share(Profile, [], _{kind:unknown}, total, Share),
    Percent is 100 * Share.

% The truth is timed in the worker, and so includes a little of the stopwatch.
message_error(Points) :-
    steps_for(0.00003, brief_job, Steps),
    sampled(send_jobs(Steps), 500, [sample_rate(250)], Profile),
    taken(jobs, Truth),
    share(Profile, [], _{predicate:servers:brief_job/1}, total, Share),
    prof_summary(Profile, Summary),
    Points is 100 * (Share - Truth / Summary.seconds).

send_jobs(Steps) :-
    thread_self(Me),
    thread_create(forall(between(1, 15000, _),
                         ( thread_get_message(go),
                           timed(jobs, brief_job(Steps)),
                           thread_send_message(Me, done)
                         )),
                  Worker),
    forall(between(1, 15000, _), ( thread_send_message(Worker, go), thread_get_message(done) )),
    thread_join(Worker).
