:- module(test_servers, []).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(plunit)).
:- use_module(library(process), [process_create/3, process_wait/3]).
:- use_module('../../prolog/tickprof').
:- use_module(support/known_logs).
:- use_module(support/sampling).
:- use_module(support/servers).
:- use_module(support/stopwatch).

/** <module> Threads that run in bursts, and time that no sample saw
*/

total(Profile, Predicate, Share) :-
    share(Profile, [], _{predicate:servers:Predicate}, total, Share).

unknown(Profile, Share) :-
    share(Profile, [], _{kind:unknown}, self, Share).

heading_of(Events, Lines) :-
    events_profile([ thread(1, main), predicate(1, user:p/0), register(100, 40, asserted(1)),
                     site(2, 100, []), times(400, sample([2]))
                   | Events
                   ],
                   Profile),
    report_lines(Profile, [], Lines).

% The whole process stands still for half a second, the ticker included, while this thread computes.
compute_through_a_stall :-
    current_prolog_flag(pid, Me),
    format(atom(Script), "sleep 0.1; kill -STOP ~d; sleep 0.5; kill -CONT ~d", [Me, Me]),
    process_create(path(sh), ['-c', Script], [process(Shell)]),
    once(( repeat, forall(between(1, 10000, _), true),
           process_wait(Shell, Status, [timeout(0)]), Status \== timeout
         )).

:- begin_tests(servers).

test(an_engine_with_short_steps_is_known) :-
    sampled(generate(20000), 400, [], Profile),
    unknown(Profile, Unknown),
    between_bounds(0, 0.05, Unknown).

% Chance moves the share by 2 points at 400 ticks, and a busy machine by up to 8. The stopwatch also
% counts the time that a core takes to wake, which no tick finds: that can be half of the asking.
test(round_trips_get_their_share) :-
    thread_self(Me),
    sampled(converse(500), 400, [threads([Me])], Profile),
    maplist(taken, [asks, computes], [Asking, Computing]),
    maplist(total(Profile), [asks/1, computes/0], [Asks, Computes]),
    Truth is Asking / (Asking + Computing),
    between_bounds(Truth / 3, Truth + 0.17, Asks / (Asks + Computes)).

% The ticker is blind around each wait. A run in thirty has its timer judged as locked, and is
% given to the ticker all the same.
test(a_thread_that_waits_often_keeps_the_kernels_timer) :-
    thread_self(Me),
    tickprof_foreign:'$tickprof_kernel_tick'(Microseconds),
    once(( between(1, 8, _),
           sampled(converse(300), 1, [threads([Me]), sample_rate(8000)], Profile),
           prof_summary(Profile, Summary),
           get_dict(sample_rate, Summary, Rate),
           Rate < 2 * 1000000 / Microseconds
         )).

test(lightly_used_workers_get_their_time) :-
    with_workers(200, Workers, sampled(serve_rounds(Workers, 5), 200, [sample_rate(250)], Profile)),
    taken(requests, Truth),
    total(Profile, request/0, Share),
    unknown(Profile, Unknown),
    prof_summary(Profile, Summary),
    between_bounds(0.6 * Truth, 1.5 * Truth, Share * Summary.seconds),
    between_bounds(0, 0.25, Unknown).

test(a_stall_is_not_given_to_one_stack) :-
    sampled(compute_through_a_stall, 1, [time(wall), sample_rate(250)], Profile),
    prof_summary(Profile, Summary),
    unknown(Profile, Unknown),
    between_bounds(0.3, inf, Unknown * Summary.seconds),
    between_bounds(0, 0.016 * (Summary.ticks + 1), (1 - Unknown) * Summary.seconds).

test(the_heading_counts_seconds) :-
    heading_of([lost(1, 0, 1600000), end(10)], Lines),
    has_line(Lines, "400 ticks, 400 accounted for (20.0% of the time)").

test(the_heading_says_when_the_machine_was_busy) :-
    heading_of([queued(1, 300000), end(10)], Busy),
    has_line(Busy, "The machine was busy: threads waited 0.300 s for a core."),
    has_line(Busy, "can be off by 4.9"),
    heading_of([queued(1, 30000), end(10)], Quiet),
    \+ has_line(Quiet, "busy").

:- end_tests(servers).
