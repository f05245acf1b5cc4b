:- module(test_clocks, []).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/sampling).
:- use_module(support/skips).
:- use_module(support/stopwatch).
:- use_module(support/work).

/* Every truth is measured in the run that is sampled, so a busy machine moves both sides. */

:- load_workload(blocking).

:- meta_predicate recorded(+, 0, -).

spin(0) :- !.
spin(N) :- M is N - 1, spin(M).

compute(Seconds) :-
    for_cpu_seconds(Seconds, spin(5000)).

% Unlike sampled/4, this leaves profon to Goal.
recorded(Options, Goal, Profile) :-
    with_directory(Directory,
                   ( setup_call_cleanup(profinit([dir(Directory)|Options]), Goal, profend),
                     prof_load(latest, Profile)
                   )).

seconds(Profile, Options, Pattern, Seconds) :-
    share(Profile, Options, Pattern, total, Share),
    prof_summary(Profile, Summary),
    Seconds is Share * Summary.seconds.

must_match(Profile, Least, Most) :-
    seconds(Profile, [by(thread)], _{name:"main"}, Seconds),
    between_bounds(0.95 * Least, 1.05 * Most, Seconds).

% Sampling starts and stops somewhere inside profon and profoff, so the truth is a range.
spell(Clock, Seconds) :-
    timed(Clock, outer, ( profon, timed(Clock, inner, compute(Seconds)), profoff )).

must_match_spells(Profile) :-
    taken(inner, Inner),
    taken(outer, Outer),
    must_match(Profile, Inner, Outer).

sooner :- \+ \+ spin(500).
later :- \+ \+ spin(1500).

% Each quarter of every period of the wall clock has a predicate of its own.
follow_clock(Rate, Periods) :-
    Seconds is Periods / Rate,
    for_cpu_seconds(Seconds, ( quarter(Rate, Quarter), call(Quarter, Rate) )).

quarter(Rate, Quarter) :-
    get_time(Now),
    Index is floor(Now * Rate * 4) mod 4 + 1,
    arg(Index, quarters(first, second, third, fourth), Quarter).

first(Rate) :- \+ \+ stay_in(first, Rate).
second(Rate) :- \+ \+ stay_in(second, Rate).
third(Rate) :- \+ \+ stay_in(third, Rate).
fourth(Rate) :- \+ \+ stay_in(fourth, Rate).

stay_in(Quarter, Rate) :-
    repeat,
    spin(100),
    \+ quarter(Rate, Quarter),
    !.

short_wait :- \+ \+ sleep(0.003).
long_wait :- \+ \+ sleep(0.047).

alternate :-
    forall(between(1, 10, _), ( timed(wall, short, short_wait), timed(wall, long, long_wait) )).

% A workload's predicates exist only once it is loaded.
call_in(Module, Goal) :-
    Module:Goal.

% Last-call optimisation removes the workload's own frames, so these stand in for them.
napping :- \+ \+ call_in(blocking, nap).
awaiting :- \+ \+ call_in(blocking, await).
slurping :- \+ \+ call_in(blocking, slurp).

block :-
    forall(member(Goal, [napping, awaiting, slurping]), timed(wall, Goal, Goal)),
    call_in(blocking, crunch(1000000)).

start_gc_thread :-
    set_prolog_gc_thread(true),
    between(1, 10000000, N),
    atom_concat(litter, N, _),
    is_thread(gc),
    !.

:- begin_tests(clocks).

test(the_report_names_the_clock, forall(member(Clock, [cpu, user, wall]))) :-
    sampled(compute(0.03), 1, [time(Clock), sample_rate(100)], Profile),
    prof_summary(Profile, Summary),
    Summary.time == Clock,
    with_output_to(string(Report), prof_report(Profile, [])),
    format(string(Words), "s of ~w time", [Clock]),
    contains(Report, Words).

test(user_time_is_limited_to_the_kernels_tick_and_says_so) :-
    run_child("profinit([time(user), sample_rate(10000)]), profon,
               once(( repeat, forall(between(1, 10000, _), true),
                      statistics(cputime, T), T > 0.8 )),
               profend, prof_summary(latest, S), get_dict(sample_rate, S, R), print(R)",
              [], Result),
    Result.status == exit(0),
    tickprof_foreign:'$tickprof_kernel_tick'(Microseconds),
    Limit is round(1000000 / Microseconds),
    format(string(Words), "~D", [Limit]),
    contains(Result.err, Words),
    number_string(Rate, Result.out),
    between_bounds(1, 2 * Limit, Rate).

% The kernel itself only samples whether time is the user's, hence the wide bounds.
test(user_time_leaves_out_the_kernels_work) :-
    recorded([time(user), sample_rate(100)],
             ( profon, compute(0.6), for_cpu_seconds(0.6, call_kernel) ),
             Profile),
    prof_summary(Profile, Summary),
    between_bounds(0.35, 0.9, Summary.seconds),
    share(Profile, [], _{predicate:work:call_kernel/0}, total, Calling),
    between_bounds(0, 0.3, Calling).

test(cpu_time_includes_the_kernels_work) :-
    sampled(for_cpu_seconds(0.1, call_kernel), 200, [], Profile),
    share(Profile, [], _{predicate:work:call_kernel/0}, total, Share),
    between_bounds(0.8, 1, Share).

test(seconds_are_the_kernels_at_any_rate,
     forall(( member(Clock, [cpu, wall]), member(Rate, [1, 250, 10000]) ))) :-
    recorded([time(Clock), sample_rate(Rate)], spell(Clock, 0.2), Profile),
    must_match_spells(Profile).

test(seconds_are_the_kernels_when_the_period_changes, forall(member(Clock, [cpu, wall]))) :-
    recorded([time(Clock)],
             forall(member(Period, [100, 1000000, 1000, 50000, 200]),
                    timed(Clock, outer, ( profon(Period), timed(Clock, inner, compute(0.06)) ))),
             Profile),
    must_match_spells(Profile).

test(seconds_are_the_kernels_over_many_short_spells, forall(member(Clock, [cpu, wall]))) :-
    recorded([time(Clock)],
             forall(between(1, 300, _), ( spell(Clock, 0.001), compute(0.0005) )),
             Profile),
    must_match_spells(Profile),
    prof_summary(Profile, Summary),
    Summary.ticks > 0.

test(user_time_is_not_inflated_by_short_spells) :-
    recorded([time(user), sample_rate(100)],
             forall(between(1, 250, _),
                    timed(cpu, outer, ( profon, for_cpu_seconds(0.003, call_kernel), profoff ))),
             Profile),
    taken(outer, Cpu),
    prof_summary(Profile, Summary),
    between_bounds(0, 0.2 * Cpu, Summary.seconds).

% A locked timer gives one quarter everything, so the ticks must come from one run: each run has a
% phase of its own. Chance moves a share by 2 points at 500 ticks. The rates are out of step with
% the kernel's tick: on a busy machine that decides in which quarters the loop runs at all.
test(the_timer_does_not_lock_onto_a_loop_of_its_period, forall(member(Rate, [320, 1130]))) :-
    sampled(follow_clock(Rate, 550), 500, [sample_rate(Rate)], Profile),
    forall(member(Quarter, [first, second, third, fourth]),
           ( share(Profile, [], _{predicate:test_clocks:Quarter/1}, total, Share),
             between_bounds(0.13, 0.37, Share)
           )).

% The kernel's timer gives one quarter everything, until an audit hands the thread to the ticker.
% With every core busy the ticker too runs at the kernel's tick.
test(the_timer_does_not_lock_onto_the_kernels_tick) :-
    tickprof_foreign:'$tickprof_kernel_tick'(Microseconds),
    Rate is round(1000000 / Microseconds),
    unless_busy(recorded([sample_rate(Rate)], ( profon, follow_clock(Rate, 600) ), Profile),
                forall(member(Quarter, [first, second, third, fourth]),
                       ( share(Profile, [], _{predicate:test_clocks:Quarter/1}, total, Share),
                         between_bounds(0.05, 0.7, Share)
                       ))).

% The ticker's signals gather at a system call, so here an audit must leave the thread to its timer.
% Chance moves the share by 1 point, and an audit's false alarm spoils only one run of the four.
test(a_frequent_system_call_takes_no_time_from_what_follows_it) :-
    sampled(for_cpu_seconds(2.1, ( exists_directory(/), sooner, later )), 2000, [sample_rate(250)],
            Profile),
    share(Profile, [], _{predicate:test_clocks:sooner/0}, total, Sooner),
    share(Profile, [], _{predicate:test_clocks:later/0}, total, Later),
    between_bounds(0.17, 0.33, Sooner / (Sooner + Later)).

% The ticker would give the call a tenth, and take that from the quarter.
test(nor_does_it_in_wall_time) :-
    unless_busy(sampled(for_cpu_seconds(2.1, ( exists_directory(/), sooner, later )), 2000,
                        [sample_rate(250), time(wall)], Profile),
                ( share(Profile, [], _{predicate:test_clocks:sooner/0}, total, Sooner),
                  share(Profile, [], _{predicate:test_clocks:later/0}, total, Later),
                  between_bounds(0.19, 0.31, Sooner / (Sooner + Later))
                )).

test(wall_time_goes_to_the_goal_that_waits) :-
    sampled(timed(wall, all, block), 3000, [time(wall)], Profile),
    taken(all, All),
    forall(member(Name, [napping, awaiting, slurping]),
           ( taken(Name, Seconds),
             share(Profile, [], _{predicate:test_clocks:Name/0}, total, Share),
             between_bounds(Seconds / All - 0.03, Seconds / All + 0.03, Share)
           )).

test(alternating_waits_each_get_their_own_time) :-
    sampled(alternate, 4000, [time(wall)], Profile),
    taken(short, Short),
    taken(long, Long),
    forall(member(Name-Seconds, [short_wait-Short, long_wait-Long]),
           ( Truth is Seconds / (Short + Long),
             share(Profile, [], _{predicate:test_clocks:Name/0}, total, Share),
             between_bounds(Truth - 0.03, Truth + 0.03, Share)
           )).

test(waiting_takes_no_cpu_time) :-
    sampled(( compute(0.1), long_wait, long_wait ), 200, [], Profile),
    share(Profile, [], _{predicate:test_clocks:long_wait/0}, total, Share),
    between_bounds(0, 0.2, Share).

test(wall_time_leaves_out_the_idle_gc_thread) :-
    start_gc_thread,
    sampled(sleep(0.3), 100, [time(wall)], Profile),
    share(Profile, [by(thread)], _{name:"main"}, total, Share),
    between_bounds(0.9, 1.001, Share).

% It has an engine before it has its alias, and a tick may fall between the two.
test(wall_time_leaves_out_a_gc_thread_that_starts_in_mid_run, forall(between(1, 5, _))) :-
    set_prolog_gc_thread(false),
    sampled(( start_gc_thread, sleep(0.1) ), 1, [time(wall), sample_rate(10000)], Profile),
    share(Profile, [by(thread)], _{name:"main"}, total, Share),
    between_bounds(0.6, 1.001, Share).

:- end_tests(clocks).
