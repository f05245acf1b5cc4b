:- module(test_deployed, []).
:- use_module(library(filesex), [ chmod/2, copy_directory/2, copy_file/2,
                                  delete_directory_and_contents/1, directory_file_path/3
                                ]).
:- use_module(library(http/http_open), [http_open/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(library(process), [process_kill/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(library(socket), [tcp_bind/2, tcp_close_socket/1, tcp_socket/1]).
:- use_module(library(uid), [geteuid/1]).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/child_logs).
:- use_module(support/commands, [tool_lines/3]).

/** <module> Saved states, the variable TICKPROF, shared directories and daemons
*/

must_have_spun(Log) :-
    spun(Log, Seconds),
    assertion(Seconds > 0.1).

:- begin_tests(environment).

test(a_run_lasts_from_loading_to_halt, Clock-Complete == wall-true) :-
    recorded(spin(0.3), [env(['TICKPROF'='[time(wall), file(log)]'])], Result, Profile),
    assertion(Result.status-Result.out-Result.err == exit(0)-""-""),
    must_have_spun(Profile),
    prof_summary(Profile, Summary),
    _{time:Clock, complete:Complete} :< Summary.

test(a_wrong_value_only_warns,
     forall(member(Value, [ '[time(', yes, '[time(never)]', '[halt(3)]', 'halt(3)', '[_]',
                            '[dir(missing)]'
                          ]))) :-
    run_child(( \+ '$profison', write(ran) ), [env(['TICKPROF'=Value])], Result),
    assertion(Result.out-Result.files == "ran"-[]),
    assertion(Result.status == exit(0)),
    assertion(contains(Result.err, "TICKPROF=")).

:- end_tests(environment).

:- begin_tests(directories).

test(placeholders) :-
    with_directory(Directory,
                   ( profinit([dir(Directory), file('%h %p %t 100%% %x')]), profend, prof_log(Log) )),
    file_base_name(Log, Name),
    atomic_list_concat([Host, Process, Time, Percent, Other], ' ', Name),
    read_file_to_string('/proc/sys/kernel/hostname', Line, []),
    current_prolog_flag(pid, Pid),
    assertion(string_concat(Host, "\n", Line)),
    assertion(atom_number(Process, Pid)),
    assertion(wildcard_match("2???????T??????Z", Time)),
    assertion(Percent-Other == '100%'-'%x').

test(processes_that_ask_for_one_name_get_a_log_each, Names == [log, 'log.1']) :-
    with_directory(Directory,
                   ( Options = [cwd(Directory), env(['TICKPROF'='[file(log)]'])],
                     with_child(sleep(0.3), Options, First,
                                ( run_child(true, Options, _), finish_child(First, _) )),
                     directory_names(Directory, Names)
                   )).

unprivileged(( use_module(library(uid)), set_user_and_group(nobody) )) :-
    geteuid(0),
    !.
unprivileged(true).

test(an_unprivileged_user_records) :-
    unprivileged(Drop),
    with_directory(Directory,
                   ( chmod(Directory, 0o777),
                     directory_file_path(Directory, log, Log),
                     busy_options([], Options),
                     run_child(( Drop, profinit([file(Log)]), profon, spin(0.3) ), Options, _),
                     must_have_spun(Log)
                   )).

test(a_read_only_directory_names_the_variable) :-
    unprivileged(Drop),
    with_directory(Directory,
                   ( chmod(Directory, 0o555),
                     run_child(( Drop, profinit ), [env(['TICKPROF_DIR'=Directory])], Result)
                   )),
    assertion(contains(Result.err, "No permission")),
    assertion(contains(Result.err, "TICKPROF_DIR")).

:- end_tests(directories).

% The state is made from a copy of the sources, which is then deleted.
saved_state(Directory, SaveOptions, Goal, State) :-
    directory_file_path(Directory, sources, Sources),
    directory_file_path(Directory, state, State),
    checkout_path(prolog, Library),
    checkout_path('test/prolog/support/busy.pl', Busy),
    copy_directory(Library, Sources),
    copy_file(Busy, Sources),
    getenv('SWIPL', Prolog),
    getenv('TICKPROF_FOREIGN', Binaries),
    format(atom(Save),
           "asserta(user:file_search_path(foreign, ~q)), use_module([tickprof, busy]), \c
            retract(user:file_search_path(foreign, ~q)), qsave_program(~q, ~q)",
           [Binaries, Binaries, State, [goal(Goal), toplevel(halt)|SaveOptions]]),
    tool_lines([Prolog, '-f', none, '--no-packs', '-g', Save, '-t', halt], Sources, _),
    delete_directory_and_contents(Sources).

:- begin_tests(saved_states).

test(it_records_and_reports, forall(member(Autoload, [true, false]))) :-
    Goal = ( set_prolog_flag(autoload, false),
             prof_log(Started), profend, delete_file(Started),
             tickprof(spin(0.3), [sort(total)]),
             showprofres([view(tree)]), showprofres([view(graph)]), showprofres([by(line)]),
             prof_export(latest, html, '/dev/null'), prof_export(latest, pprof, '/dev/null')
           ),
    with_directory(Directory,
                   ( saved_state(Directory, [autoload(Autoload)], Goal, State),
                     run_child(command([State]),
                               [cwd(/), env(['TICKPROF'='[]', 'TICKPROF_DIR'=Directory])], Result)
                   )),
    string_concat(Result.out, Result.err, Output),
    assertion(Result.status-Output = exit(0)-_),
    assertion(contains(Output, "busy:spin/1")),
    assertion(contains(Output, "<spontaneous>")),
    assertion(contains(Output, "is gone")),
    assertion(\+ contains(Output, "ERROR")).

:- end_tests(saved_states).

free_port(Port) :-
    setup_call_cleanup(tcp_socket(Socket), tcp_bind(Socket, '127.0.0.1':Port),
                       tcp_close_socket(Socket)).

answers(Port) :-
    catch(setup_call_cleanup(http_open([host('127.0.0.1'), port(Port), path(/)], In, [timeout(30)]),
                             read_string(In, _, "done\n"),
                             close(In)),
          error(socket_error(_, _), _),
          fail).

daemon_flags(Fork, Port, Flags) :-
    checkout_path('test/prolog/programs/daemon.pl', Script),
    format(atom(Listen), "--port=~d", [Port]),
    (   geteuid(0)
    ->  User = ['--user=root']          % another user may be unable to read this Prolog's library
    ;   User = []
    ),
    Flags = [Script, Fork, '--ip=127.0.0.1', Listen, '--pidfile=pid'|User].

daemon_log(Directory, Process, Log) :-
    directory_file_path(Directory, pid, File),
    read_file_to_string(File, Text, []),
    split_string(Text, "", "\n", [Digits]),
    number_string(Process, Digits),
    format(atom(Log), "~w/PROFILING_~d", [Directory, Process]).

is_closed(Log) :-
    complete(Log, true).

:- begin_tests(daemons).

test(the_serving_process_has_a_log_of_its_own, forall(member(Fork, ['--fork', '--no-fork']))) :-
    free_port(Port),
    daemon_flags(Fork, Port, Flags),
    with_child(toplevel, [library(false), flags(Flags), env(['TICKPROF'='[]'])], Child,
               ( await_port(Port, 600),
                 daemon_log(Child.directory, Process, Log),
                 process_kill(Process, term),
                 once(( between(1, 600, _), ( is_closed(Log) -> true ; sleep(0.05), fail ) )),
                 must_have_spun(Log)
               )).

await_port(Port, Tries) :-
    once(( between(1, Tries, _), ( answers(Port) -> true ; sleep(0.05), fail ) )).

:- end_tests(daemons).
