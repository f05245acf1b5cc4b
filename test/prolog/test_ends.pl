:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/child_logs).
:- use_module(support/sampling).

/** <module> However a process ends or multiplies, its log holds the run
*/

start((profinit([file(log), sample_rate(2000)]), profon)).

% The work is shorter than the time between blocks, so only the end can have written it.
must_hold_the_work(Profile) :-
    complete(Profile, true),
    prof_summary(Profile, Summary),
    between_bounds(0.14, inf, Summary.seconds),
    spun(Profile, Seconds),
    between_bounds(0.03, inf, Seconds).

kill_self(Signal, ( current_prolog_flag(pid, Me), process_kill(Me, Signal), sleep(30) )).

:- begin_tests(orderly_ends).

ending(halt(0)).
ending(halt(4)).
ending(fail).
ending(atom_length(_, _)).
ending(abort).
ending(( set_prolog_flag(stack_limit, 2000000), spin_deep(-1, 0) )).
ending(( thread_create(spin(100), _, [detached(true)]), halt(3) )).
ending(Goal) :-
    member(Signal, [term, hup]),
    kill_self(Signal, Goal).

test(the_log_is_whole_and_the_status_unchanged, forall(ending(Ending))) :-
    busy_options([library(false)], Options),
    run_child(Ending, Options, Plain),
    start(Start),
    recorded((Start, spin(0.15), Ending), [], Result, Profile),
    assertion(Result.status == Plain.status),
    must_hold_the_work(Profile).

test(sigterm_in_busy_threads) :-
    start(Start),
    busy_options([], Options),
    with_child((Start, thread_create(spin(100), _), spin(0.15), say(ready), spin(100)),
               Options, Child,
               ( await_output(Child, "ready"),
                 signal_child(Child, term),
                 finish_child(Child, Result),
                 child_profile(Child, Profile)
               )),
    assertion(memberchk(Result.status, [killed(15), exit(143)])),
    must_hold_the_work(Profile).

:- end_tests(orderly_ends).

:- begin_tests(sudden_ends).

test(the_log_lacks_at_most_a_second, forall(member(Signal, [kill, segv, abrt]))) :-
    kill_self(Signal, Kill),
    recorded(( profinit([file(log), time(wall), threads([main])]), profon, sleep(1.8), Kill ),
             [], Result, Profile),
    assertion(Result.status \== exit(0)),
    prof_summary(Profile, Summary),
    between_bounds(0.8, inf, Summary.seconds),
    assertion(Summary.complete == false),
    report_says(Profile, ["The log is incomplete"]).

test(a_log_opens_as_soon_as_it_is_made, Complete == false) :-
    kill_self(kill, Kill),
    recorded((profinit([file(log)]), Kill), [], _, Profile),
    complete(Profile, Complete).

:- end_tests(sudden_ends).

:- begin_tests(new_processes).

forked(InChild, ( fork(Pid), ( Pid == child -> InChild ; wait(Pid, exited(7)) ) )).

offspring(shell('echo child; exit 7', 7)).
offspring(( process_create(path(sh), ['-c', 'echo child; exit 7'], [process(Pid)]),
            process_wait(Pid, exit(7))
          )).
offspring(Goal) :-
    member(InChild, [ ( spin(0.05), profend, profclean, say(child), halt(7) ),
                      ( prof_log(Own), delete_file(Own), exec(sh('-c', 'echo child; exit 7')) )
                    ]),
    forked(InChild, Goal).

% fork/1 refuses to run beside the gc thread.
test(both_run_on_and_the_log_is_whole, forall(offspring(Offspring))) :-
    start(Start),
    recorded((set_prolog_gc_thread(false), Start, Offspring, spin(0.15), say(parent)), [],
             Result, Profile),
    assertion(Result.status-Result.out-Result.files == exit(0)-"child\nparent\n"-[log]),
    must_hold_the_work(Profile).

test(a_forked_child_records_to_a_log_of_its_own) :-
    forked((spin(0.3), halt(7)), Fork),
    busy_options([], Options),
    with_child((set_prolog_gc_thread(false), profinit([file(log)]), profon, Fork), Options, Child,
               ( finish_child(Child, Result),
                 atom_concat(Child.directory, '/log.1', Own),
                 spun(Own, InChild),
                 child_profile(Child, Parent)
               )),
    assertion(Result.status-Result.files == exit(0)-[log, 'log.1']),
    between_bounds(0.1, inf, InChild),
    assertion(spun(Parent, 0)).

test(a_forked_child_can_start_another_run) :-
    start(Start),
    forked((Start, spin(0.15), halt(7)), Fork),
    recorded((set_prolog_gc_thread(false), profinit([file(parent)]), profon, Fork), [],
             Result, Profile),
    assertion(Result.status-Result.files == exit(0)-[log, parent, 'parent.1']),
    must_hold_the_work(Profile).

test(a_program_that_is_started_does_not_hold_the_log) :-
    start(Start),
    recorded((Start, shell('ls -l /proc/self/fd/')), [], Result, _),
    assertion(contains(Result.out, "/out\n")),
    assertion(\+ contains(Result.out, "/log\n")).

test(exec_at_the_highest_rate_gets_no_late_signal, Status == exit(7)) :-
    recorded(( profinit([file(log)]), profon(100), spin(0.05), exec(sh('-c', 'exit 7')) ), [],
             Result, _),
    Status = Result.status.

:- end_tests(new_processes).
