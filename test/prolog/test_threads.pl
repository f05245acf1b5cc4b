:- module(test_threads, []).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(http/http_open), [http_open/3]).
:- use_module(library(http/http_server), [http_handler/3, http_dispatch/1]).
:- use_module(library(http/thread_httpd), [http_server/2, http_stop_server/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(library(process), [process_kill/2]).
:- use_module(library(time), [alarm/4, remove_alarm/1]).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/cores).
:- use_module(support/invariants).
:- use_module(support/sampling).
:- use_module(support/stopwatch).
:- use_module(support/work).

:- load_workload(engine).

:- meta_predicate
    together(:),
    with_worker(+, 0),
    with_driver(0),
    among_idlers(0),
    beside_rival(0).

spin(0) :- !.
spin(N) :- M is N - 1, spin(M).

work :- \+ \+ spin(500000).
brief_work(Steps) :- \+ \+ spin(Steps).

together(Module:Goals) :-
    maplist(start(Module), Goals, Threads),
    maplist(thread_join, Threads).

start(Module, Goal, Thread) :-
    thread_create(Module:Goal, Thread).

with_worker(Alias, Goal) :-
    setup_call_cleanup(thread_create(serve, _, [alias(Alias)]),
                       ( ask(Alias, true), once(Goal) ),
                       ( thread_send_message(Alias, stop), thread_join(Alias) )).

serve :-
    await_order(Order),
    (   Order = run(Goal, Client)
    ->  call(Goal),
        thread_send_message(Client, done),
        serve
    ;   true
    ).

await_order(Order) :-
    thread_get_message(Order),
    nonvar(Order).

ask(Worker, Goal) :-
    thread_self(Me),
    thread_send_message(Worker, run(Goal, Me)),
    thread_get_message(done).

hold(Worker) :-
    thread_self(Me),
    thread_send_message(Worker, run(stand_by(Me), Me)),
    thread_get_message(standing).

stand_by(Client) :-
    thread_send_message(Client, standing),
    \+ \+ thread_get_message(released).

release(Worker) :-
    thread_send_message(Worker, released),
    thread_get_message(done).

thread_share(Profile, Alias, Share) :-
    atom_string(Alias, Name),
    share(Profile, [by(thread)], _{name:Name}, total, Share).

own_share(Profile, Predicate, Share) :-
    share(Profile, [], _{predicate:test_threads:Predicate}, total, Share).

% A workload's predicates exist only once it is loaded.
call_in(Module, Goal) :-
    Module:Goal.

% main/0 of engine.pl, at a tenth of its length and with its parts timed.
drive_engine :-
    engine_create(X, ( between(1, 36, X), call_in(engine, inside(100000)) ), Engine),
    process_timed(inside, call_in(engine, drain(Engine))),
    process_timed(outside, call_in(engine, outside(400000))).

% An engine has a CPU clock of its own in some versions.
process_timed(Counter, Goal) :-
    thread_statistics(main, cputime, Before),
    call(Goal),
    thread_statistics(main, cputime, After),
    flag(Counter, Sum, Sum + After - Before).

with_driver(Goal) :-
    thread_self(Me),
    setup_call_cleanup(
        ( message_queue_create(_, [alias(orders)]),
          thread_create(live_in_engine(Me), _, [alias(driver)])
        ),
        ( thread_get_message(inside), once(Goal) ),
        ( thread_send_message(orders, stop), thread_join(driver), message_queue_destroy(orders) )).

work_in_engine :-
    thread_self(Me),
    thread_send_message(orders, work(Me)),
    thread_get_message(done).

live_in_engine(Client) :-
    engine_create(x, ( thread_send_message(Client, inside), serve_queue ), Engine, [alias(motor)]),
    engine_next(Engine, _),
    engine_destroy(Engine).

serve_queue :-
    thread_get_message(orders, Order),
    (   Order = work(Client)
    ->  work,
        thread_send_message(Client, done),
        serve_queue
    ;   true
    ).

run_brief_threads(Steps) :-
    statistics(process_cputime, Before),
    forall(between(1, 2000, _), together([timed(brief, brief_work(Steps))])),
    statistics(process_cputime, After),
    flag(process, Sum, Sum + After - Before).

make_atoms :-
    forall(between(1, 200000, N), atom_concat(litter, N, _)).

toggle :-
    forall(between(1, 200, _),
           ( profon, spin(2000), profalt, profon(100), spin(2000), profoff )).

race_to_open(Directory) :-
    forall(between(1, 30, _),
           ( ignore(profinit([dir(Directory), sample_rate(10000)])),
             ignore(profon),
             spin(5000),
             ignore(profend)
           )).

:- dynamic quiet/0.
:- multifile user:message_hook/3.

% The loser of a race is told that a run is open, or that none is.
user:message_hook(tickprof(_), warning, _) :-
    quiet.

% Enough waiting threads that the ticker stops looking at each.
among_idlers(Goal) :-
    length(Idlers, 12),
    on_one_core(setup_call_cleanup(maplist(start(test_threads, await_order(_)), Idlers),
                                   once(Goal),
                                   maplist(dismiss, Idlers))).

dismiss(Idler) :-
    thread_send_message(Idler, stop),
    thread_join(Idler).

% The sleeper is idle by the time that it is asked, and the newcomer is born among idle threads.
% The sleeper's work outlasts two of the ticker's longest sleeps, so the newcomer is found at once.
late_work :-
    sleep(1.2),
    ask(sleeper, timed(sleeper, for_cpu_seconds(0.5, work))),
    newcomer(0.5).

newcomer(Seconds) :-
    together([timed(newcomer, for_cpu_seconds(Seconds, other_work))]).

other_work :- \+ \+ spin(500000).

short_nap :- \+ \+ sleep(0.01).
long_nap :- \+ \+ sleep(0.03).

naps :-
    forall(between(1, 25, _), ( timed(wall, short, short_nap), timed(wall, long, long_nap) )).

beside_rival(Goal) :-
    setup_call_cleanup(thread_create(( repeat, brief_work(3000), thread_peek_message(stop) ), Rival),
                       once(Goal),
                       dismiss(Rival)).

long_step :- \+ \+ spin(15000).
short_step :- \+ \+ spin(5000).

timed_steps :-
    forall(between(1, 300, _), ( timed(long, long_step), timed(short, short_step) )).

rally :-
    forall(between(1, 100, _),
           ( timed(working, spin(10000)), ask(partner, timed(working, spin(10000))) )).

:- http_handler(root(square), square, []).

square(Request) :-
    memberchk(search([n=Text]), Request),
    atom_number(Text, N),
    spin(20000),
    Square is N * N,
    format("Content-type: text/plain~n~n~d", [Square]).

fetch_squares(Port) :-
    forall(between(1, 25, N),
           ( format(atom(URL), "http://127.0.0.1:~d/square?n=~d", [Port, N]),
             setup_call_cleanup(http_open(URL, In, [bypass_proxy(true), timeout(60)]),
                                read_string(In, _, Body),
                                close(In)),
             number_string(Square, Body),
             Square =:= N * N
           )).

% The scheduler of library(time) is a C thread that wakes for each change to its alarms.
keep_scheduler_busy :-
    forall(between(1, 2000, _), ( alarm(60, true, Alarm, []), spin(200), remove_alarm(Alarm) )).

% Given a thread's id, kill(2) prefers that thread.
signal_every_thread :-
    directory_names('/proc/self/task', Names),
    forall(( member(Name, Names), atom_number(Name, Tid) ),
           catch(process_kill(Tid, prof), error(existence_error(_, _), _), true)).

:- begin_tests(threads).

% One long run. A late tick gives the time since the last one to where the worker is by then, which
% may be its reply, and many short runs would each have such an end.
test(a_thread_that_was_blocked_before_profon_is_sampled_when_it_works) :-
    with_worker(elder, sampled(ask(elder, forall(between(1, 50, _), work)), 300, [], Profile)),
    thread_share(Profile, elder, Share),
    between_bounds(0.8, 1.001, Share),
    own_share(Profile, work/0, Working),
    between_bounds(0.8, 1.001, Working).

test(a_thread_that_never_wakes_is_sampled_on_the_wall_clock) :-
    with_worker(elder, sampled(sleep(0.2), 300, [time(wall)], Profile)),
    share(Profile, [thread(elder)], _{predicate:test_threads:await_order/1}, total, Share),
    between_bounds(0.4, 0.6, Share).

test(a_thread_that_moved_during_a_pause_is_sampled_at_its_new_wait) :-
    with_worker(elder,
                sampled(( sleep(0.02),
                          profoff,
                          setup_call_cleanup(hold(elder),
                                             ( sleep(0.02), profon, sleep(0.3), profoff ),
                                             release(elder))
                        ),
                        300, [time(wall), threads([elder])], Profile)),
    own_share(Profile, stand_by/1, Share),
    between_bounds(0.3, 1.001, Share).

test(threads_born_later_are_sampled, forall(member(Clock, [cpu, wall]))) :-
    sampled(together([work, work]), 500, [time(Clock)], Profile),
    own_share(Profile, work/0, Share),
    between_bounds(0.4, 1.001, Share).

% Their work also gets the time that they take to start and end, which has no Prolog stack.
% Each lives for less than a period, but for longer than the ticker needs to reach it.
test(thousands_of_brief_threads_get_their_time) :-
    steps_for(0.0004, spin, Steps),
    sampled(run_brief_threads(Steps), 500, [], Profile),
    taken(process, Process),
    taken(brief, Truth),
    own_share(Profile, brief_work/1, Share),
    prof_summary(Profile, Summary),
    between_bounds(0.95 * Truth, 1.05 * Process, Summary.seconds),
    between_bounds(0.7 * Truth, Process, Share * Summary.seconds).

test(a_thread_that_ends_between_two_ticks_still_counts) :-
    sampled(together([timed(unseen, work)]), 0, [sample_rate(1)], Profile),
    taken(unseen, Truth),
    prof_summary(Profile, Summary),
    between_bounds(0.95 * Truth - 0.005, inf, Summary.seconds).

test(the_gc_thread_is_sampled, forall(member(Clock, [cpu, wall]))) :-
    set_prolog_gc_thread(true),
    sampled(make_atoms, 2000, [time(Clock), sample_rate(5000)], Profile),
    thread_share(Profile, gc, Share),
    between_bounds(0.001, 0.9, Share).

test(work_in_an_engine_gets_its_share) :-
    sampled(drive_engine, 3000, [sample_rate(4000)], Profile),
    taken(inside, Inside),
    taken(outside, Outside),
    forall(member(Name-Seconds, [inside-Inside, outside-Outside]),
           ( Truth is Seconds / (Inside + Outside),
             share(Profile, [], _{predicate:engine:Name/1}, total, Share),
             between_bounds(Truth - 0.04, Truth + 0.04, Share)
           )).

test(a_thread_that_lives_in_an_engine_keeps_its_name) :-
    with_driver(sampled(work_in_engine, 200, [], Profile)),
    thread_share(Profile, driver, Share),
    between_bounds(0.8, 1.001, Share).

% On a crowded core some of the chosen thread's own time is unknown. The others' would be two thirds.
test(only_the_listed_threads_are_sampled,
     [ forall(member(Clock, [cpu, wall])), Names == ["chosen"] ]) :-
    with_worker(chosen,
                sampled(( ask(chosen, work), work, together([work]) ),
                        100, [threads([chosen]), time(Clock)], Profile)),
    thread_share(Profile, chosen, Share),
    between_bounds(0.6, 1.001, Share),
    prof_rows(Profile, [by(thread)], Rows),
    findall(Name, ( member(Row, Rows), get_dict(name, Row, Name), Name \== "<unknown>" ), Names).

test(a_chosen_thread_is_found_inside_an_engine, Names == ["driver"]) :-
    with_driver(sampled(( work_in_engine, work ), 50, [threads([driver])], Profile)),
    prof_rows(Profile, [by(thread)], Rows),
    maplist(get_dict(name), Rows, Names).

test(a_chosen_thread_that_has_ended_does_not_stand_for_all, Ticks == 0) :-
    setup_call_cleanup(thread_create(true, Thread),
                       ( once(( repeat, sleep(0.001), thread_property(Thread, status(true)) )),
                         sampled(work, 0, [threads([Thread])], Profile)
                       ),
                       thread_join(Thread)),
    prof_summary(Profile, Summary),
    Ticks = Summary.ticks.

test(each_step_of_a_run_may_come_from_another_thread) :-
    with_directory(Directory,
                   ( forall(member(Step, [ profinit([dir(Directory), sample_rate(5000)]), profon,
                                           work, work, work, work, profoff, profend
                                         ]),
                            together([Step])),
                     prof_load(latest, Profile)
                   )),
    own_share(Profile, work/0, Share),
    between_bounds(0.5, 1.001, Share).

test(two_threads_may_pause_and_resume_at_once) :-
    sampled(together([toggle, toggle]), 100, [], Profile),
    prof_summary(Profile, Summary),
    Summary.complete == true.

test(two_threads_may_open_and_close_at_once,
     [setup(assertz(test_threads:quiet)), cleanup(retractall(test_threads:quiet))]) :-
    with_directory(Directory,
                   ( together([race_to_open(Directory), race_to_open(Directory)]),
                     directory_names(Directory, Names),
                     Names \== [],
                     forall(member(Name, Names),
                            ( atomic_list_concat([Directory, Name], /, Log),
                              must_be_consistent(Log),
                              prof_summary(Log, Summary),
                              get_dict(complete, Summary, true)
                            ))
                   )),
    \+ '$profison'.

% The waker loses its core inside thread_send_message/2, and stands there while the other works.
test(waking_another_thread_is_not_blamed_for_its_work) :-
    on_one_core(with_worker(partner, sampled(rally, 500, [], Profile))),
    taken(working, Working),
    prof_summary(Profile, Summary),
    share(Profile, [], _{predicate:system:thread_send_message/2}, total, Share),
    between_bounds(0, 1 - Working / Summary.seconds + 0.08, Share).

% A thread loses its core as it reads its clock, mostly after the long step.
test(a_thread_is_not_sampled_where_it_gets_its_core_back,
     condition(exists_file('/proc/self/schedstat'))) :-
    on_one_core(beside_rival(sampled(timed_steps, 800, [sample_rate(250), threads([main])],
                                     Profile))),
    taken(long, Long),
    taken(short, Short),
    own_share(Profile, short_step/0, Share),
    between_bounds(0.05, Short / (Short + Long) + 0.19, Share).

% Such a thread also misses many of the kernel's ticks, by which user time is counted.
test(user_time_is_whole_on_a_crowded_core) :-
    Goal = timed(crowded, forall(between(1, 4, _), timed_steps)),
    on_one_core(beside_rival(sampled(Goal, 0, [time(user), sample_rate(100), threads([main])],
                                     Profile))),
    maplist(taken, [crowded, long, short], [Cpu, _, _]),
    prof_summary(Profile, Summary),
    between_bounds(0.7 * Cpu, 1.1 * Cpu, Summary.seconds).

test(work_that_starts_among_idle_threads_gets_its_time) :-
    among_idlers(with_worker(sleeper, sampled(late_work, 200, [sample_rate(1000)], Profile))),
    prof_summary(Profile, Summary),
    forall(member(Counter-Predicate, [sleeper-work/0, newcomer-other_work/0]),
           ( taken(Counter, Truth),
             own_share(Profile, Predicate, Share),
             between_bounds(0.8 * Truth, 1.2 * Truth, Share * Summary.seconds)
           )).

% The ticker may sleep through any part of this thread's life.
test(a_thread_that_is_born_in_a_quiet_process_is_sampled_or_unknown) :-
    sampled(( sleep(2), newcomer(0.2) ), 0, [sample_rate(250)], Profile),
    taken(newcomer, Truth),
    prof_summary(Profile, Summary),
    own_share(Profile, other_work/0, Seen),
    share(Profile, [], _{kind:unknown}, total, Unknown),
    between_bounds(0.7 * Truth, 1.3 * Truth, (Seen + Unknown) * Summary.seconds).

test(changing_waits_are_seen_among_idle_threads) :-
    among_idlers(sampled(naps, 1, [time(wall), sample_rate(1000)], Profile)),
    taken(short, Short),
    taken(long, Long),
    own_share(Profile, short_nap/0, ShortShare),
    own_share(Profile, long_nap/0, LongShare),
    Truth is Short / (Short + Long),
    between_bounds(Truth - 0.08, Truth + 0.08, ShortShare / (ShortShare + LongShare)),
    own_share(Profile, await_order/1, Idling),
    between_bounds(0.8, 12 / 13 + 0.03, Idling).

test(a_thread_without_prolog_is_left_out, forall(member(Clock, [cpu, wall]))) :-
    sampled(keep_scheduler_busy, 300, [time(Clock), sample_rate(10000)], Profile),
    thread_share(Profile, main, Share),
    between_bounds(0.8, 1.001, Share).

test(signals_from_outside_are_harmless_on_any_thread) :-
    keep_scheduler_busy,
    sampled(forall(between(1, 50, _), ( signal_every_thread, spin(20000) )), 100, [], Profile),
    signal_every_thread,
    own_share(Profile, spin/1, Share),
    between_bounds(0.3, 1.001, Share).

test(an_http_server_answers_every_request_and_shows_its_handler,
     forall(member(Clock-Least, [cpu-0.1, wall-0.005]))) :-
    Client = fetch_squares(Port),
    setup_call_cleanup(
        http_server(http_dispatch, [port('127.0.0.1':Port), workers(3), silent(true)]),
        sampled(together([Client, Client, Client, Client]), 300, [time(Clock)], Profile),
        http_stop_server('127.0.0.1':Port, [])),
    own_share(Profile, square/1, Share),
    between_bounds(Least, 1, Share).

test(a_thread_can_be_chosen_as_soon_as_it_is_created, forall(between(1, 30, _))) :-
    with_directory(Directory,
                   setup_call_cleanup(thread_create(thread_get_message(_), Thread),
                                      ( profinit([dir(Directory), threads([Thread])]), profend ),
                                      ( thread_send_message(Thread, done), thread_join(Thread) ))).

:- end_tests(threads).
