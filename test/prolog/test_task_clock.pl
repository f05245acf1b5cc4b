:- module(test_task_clock, []).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/log_writer).
:- use_module(support/skips, [skip_test/0, unless_busy/2]).

/** <module> Work that the kernel's timer cannot see: loops in step with it, and brief threads
*/

% In every 4 ms of the clock, short/1 runs for one and long/1 for three.
short(End) :- get_time(Now), ( Now < End -> short(End) ; true ).
long(End) :- get_time(Now), ( Now < End -> long(End) ; true ).

in_step(Turns) :-
    get_time(Now),
    First is ceiling(Now / 0.004),
    Last is First + Turns,
    forall(between(First, Last, Turn),
           ( Middle is Turn * 0.004 + 0.001, End is Middle + 0.003, short(Middle), long(End), true )).

has_task_clock(Task) :-
    directory_files('/proc/self/task', Tasks),
    member(Task, Tasks),
    atomic_list_concat(['/proc/self/task', Task, fd], /, Directory),
    catch(directory_files(Directory, Numbers), error(_, _), fail),
    member(Number, Numbers),
    atomic_list_concat([Directory, Number], /, Link),
    catch(read_link(Link, Target, _), error(_, _), fail),
    contains(Target, "perf_event"),
    !.

% Fails where perf events are forbidden, or the kernel's tick has another period.
await_task_clock :-
    between(1, 12, _),
    in_step(50),
    has_task_clock(_),
    !.

with_run(Log, Goal) :-
    with_directory(Directory,
                   ( atom_concat(Directory, '/log', Log),
                     setup_call_cleanup(( profinit([file(Log)]), profon ), Goal, profend)
                   )).

% Of 500 ticks, chance moves a quarter by ten points less than once in a million runs.
must_have_a_quarter(Log, From) :-
    prof_rows(Log, [from(From)], Rows),
    member(Short, Rows), get_dict(predicate, Short, _:short/1),
    member(Long, Rows), get_dict(predicate, Long, _:long/1),
    Percent is round(100 * Short.total / (Short.total + Long.total)),
    assertion(between(15, 35, Percent)).

:- begin_tests(task_clock).

test(a_loop_in_step_has_its_true_shares) :-
    with_run(Log,
             (   get_time(Start),
                 await_task_clock
             ->  get_time(Now),
                 From is Now - Start + 0.1,
                 unless_busy(in_step(530), ( profend, must_have_a_quarter(Log, From) ))
             ;   skip_test
             )).

test(the_program_never_has_the_descriptor_and_a_pause_closes_it) :-
    with_run(_,
             (   await_task_clock
             ->  current_prolog_flag(system_thread_id, Id),
                 atom_number(Own, Id),
                 assertion(\+ has_task_clock(Own)),
                 profoff,
                 assertion(( between(1, 1000, _), sleep(0.01), \+ has_task_clock(_) ))
             ;   skip_test
             )).

test(the_heading_says_why_brief_threads_are_unknown, forall(member(Brief-Says, [400000-true, 1000-false]))) :-
    with_directory(Directory,
                   ( atom_concat(Directory, '/log', Log),
                     write_log(Log, [header([version(3)]), lost(1, 0, 500000), brief(1, Brief), end(500000)]),
                     with_output_to(string(Text), prof_report(Log, []))
                   )),
    ( contains(Text, "threads ended before") -> Said = true ; Said = false ),
    assertion(Said == Says).

:- end_tests(task_clock).
