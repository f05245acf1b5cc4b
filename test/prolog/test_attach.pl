:- module(test_attach, []).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/attach/tracer').
:- use_module(support/attaching).
:- use_module(support/child).
:- use_module(support/sampling).

/** <module> Recording from outside: true shares, and no harm
*/

:- meta_predicate while_traced(+, +, 0).

while_traced(Child, Options, Goal) :-
    with_directory(Directory,
                   with_tracer(Child.pid, 100, [dir(Directory), sample_rate(5000)|Options], _, Goal)).

command(Words, command([Script|Words])) :-
    checkout_path('scripts/tickprof', Script).

cpu_ticks(Process, Ticks) :-
    format(atom(File), '/proc/~d/schedstat', [Process]),
    setup_call_cleanup(open(File, read, In), read_string(In, " ", "", _, Digits), close(In)),
    number_string(Ticks, Digits).

must_run_on(Child) :-
    cpu_ticks(Child.pid, Before),
    await(Child, ( cpu_ticks(Child.pid, After), After - Before > 100 000 000 )).

ends_soon(Tracer) :-
    once(( between(1, 3000, _), ( tracer_has_ended(Tracer) -> true ; sleep(0.01), fail ) )).

:- begin_tests(attach).

test(shares_and_lines_are_true, forall(member(Clock, [cpu, user, wall]))) :-
    with_target(quarters, Child, attached(Child, 1000, [time(Clock), sample_rate(2000)], Profile)),
    share(Profile, [], _{predicate:user:light/0}, total, Light),
    share(Profile, [], _{predicate:user:heavy/0}, total, Heavy),
    between_bounds(0.17, 0.33, Light / (Light + Heavy)),
    between_bounds(0.7, 1.001, Light + Heavy),
    share(Profile, [by(line)], _{predicate:user:spin/1, placed:line}, self, Placed),
    between_bounds(0.25, 1, Placed).

test(a_waiting_thread_is_read_where_it_stands) :-
    with_target(with_sleeper, Child, attached(Child, 50, [time(wall), threads([sleeper])], Profile)),
    prof_rows(Profile, [by(thread)], Rows),
    assertion(maplist(get_dict(name), Rows, ["sleeper"])),
    share(Profile, [], _{predicate:system:thread_get_message/1}, self, Share),
    between_bounds(0.9, 1.001, Share).

test(threads_and_children_may_come_and_go) :-
    with_target(churn, Child, ( attached(Child, 100, [sample_rate(5000)], Profile), must_run_on(Child) )),
    share(Profile, [], _{predicate:user:spin/1}, total, Share),
    between_bounds(0.02, 1, Share).

test(waits_are_not_disturbed, Out == "ready\ndone\n") :-
    with_target(enter_waits, Child, while_traced(Child, [], finish_child(Child, Result))),
    Out = Result.out.

test(a_killed_tracer_leaves_the_target_running_with_its_signals) :-
    with_target(count_signals, Child, kill_tracers(Child, 60)).

test(a_stopped_target_stays_stopped) :-
    with_target(quarters, Child,
                while_traced(Child, [time(wall)],
                             forall(between(1, 10, _),
                                    ( signal_child(Child, stop),
                                      await(Child, process_state(Child.pid, "T")),
                                      cpu_ticks(Child.pid, Before),
                                      sleep(0.02),
                                      cpu_ticks(Child.pid, After),
                                      assertion(After - Before < 1 000 000),
                                      signal_child(Child, cont),
                                      sleep(0.005)
                                    )))).

test(the_log_is_closed_when_the_target_ends,
     forall(member(End, ["halt", "use_module(library(unix)), exec(sleep(60))"]))) :-
    format(string(Goal), "ready, read(_), spin(1000000), ~s", [End]),
    with_directory(Directory,
                   ( with_target(Goal, Child,
                                 with_tracer(Child.pid, 100, [dir(Directory)], Tracer,
                                             ( send_to_child(Child, "go.\n"),
                                               ends_soon(Tracer)
                                             ))),
                     tracer_log(Tracer, Log),
                     prof_summary(Log, Summary)
                   )),
    assertion(get_dict(complete, Summary, true)).

test(the_command_may_be_stopped_and_then_interrupted) :-
    with_target(quarters, Target,
                ( command([attach, Target.pid, '--sample-rate=5000'], Command),
                  with_child(Command, [], Child,
                             ( await(Child, ( read_file_to_string(Child.err, Text, []),
                                              contains(Text, "Ctrl-C")
                                            )),
                               signal_child(Child, stop),
                               must_run_on(Target),
                               signal_child(Child, cont),
                               signal_child(Child, int),
                               finish_child(Child, Result)
                             ))
                )),
    assertion(Result.status == exit(0)),
    assertion(contains(Result.out, "heavy/0")).

test(a_refusal_is_one_line,
     forall(member(Process-Words, [0x7ffffff0-"there is no process", shell-"is no SWI-Prolog"]))) :-
    with_child(command([sh, '-c', 'echo ready; read line']), [], Shell,
               ( await_output(Shell, "ready"),
                 ( Process == shell -> Id = Shell.pid ; Id = Process ),
                 command([attach, Id], Command),
                 run_child(Command, [], Result)
               )),
    assertion(Result.status-Result.files == exit(1)-[]),
    assertion(split_string(Result.err, "\n", "", [_, ""])),
    assertion(contains(Result.err, Words)).

:- end_tests(attach).
