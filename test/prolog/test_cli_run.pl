:- module(test_cli_run, []).
:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module('../../prolog/tickprof').
:- use_module(support/child).
:- use_module(support/child_logs, [complete/2, spun/2]).
:- use_module(support/commands).
:- use_module(support/programs, [must_equal/2, write_lines/3]).

/** <module> tickprof run
*/

:- meta_predicate with_script(+, -, 0).

with_script(Lines, Directory, Goal) :-
    checkout_path('test/prolog/support/busy.pl', Busy),
    format(string(Import), ":- use_module(~q).", [Busy]),
    with_directory(Directory,
                   ( directory_file_path(Directory, 'my café.pl', File),
                     write_lines(File, [Import|Lines], []),
                     Goal
                   )).

run(Flags, Directory, Result) :-
    append([run, '--file=log'|Flags], ['my café.pl'], Arguments),
    run_tickprof(Arguments, Directory, Result).

log_in(Directory, Log) :-
    directory_file_path(Directory, log, Log).

logged_calls(Logs, Name, Calls) :-
    prof_rows(Logs, [], Rows),
    findall(Count, ( member(Row, Rows), _{name:Name, calls:Count} :< Row ), Calls).

echo(Command, Directory, Result) :-
    with_child(Command, [cwd(Directory)], Child,
               ( send_to_child(Child, "input.\n"), finish_child(Child, Result) )).

:- begin_tests(run).

test(a_script_runs_as_without_the_profiler,
     forall(member(Ending, [true, 'halt', 'halt(7)', fail, 'throw(ball)', 'atom_length(_, _)']))) :-
    format(string(Main), "main(Argv) :- read(T), print(T-Argv), nl, spin(0.05), ~w.", [Ending]),
    Passed = ['--top=1', 'a b', '--help', '--', 'x.pl', é],
    getenv('SWIPL', Prolog),
    command_line([run, '--file=log', 'my café.pl', '--'|Passed], Command),
    with_script([":- initialization(main, main).", Main], Directory,
                ( echo(command([Prolog, 'my café.pl', '--'|Passed]), Directory, Plain),
                  echo(Command, Directory, Profiled),
                  log_in(Directory, Log),
                  complete(Log, true)
                )),
    assertion(contains(Plain.out, "input-['--top=1'")),
    must_equal(Profiled.status-Profiled.out, Plain.status-Plain.out),
    assertion(contains(Profiled.err, "accounted for")).

test(flags_of_swipl_reach_the_program, Out == "true-2147483648-here-['-O']") :-
    with_script([ "main :- current_prolog_flag(optimise, O), current_prolog_flag(stack_limit, L), \c
                   file_search_path(mine, P), current_prolog_flag(argv, A), print(O-L-P-A)."
                ],
                Directory,
                run_tickprof([ run, '-O', '-g', main, '-p', 'mine=here', '--stack_limit', '2g',
                               'my café.pl', --, '-O'
                             ],
                             Directory, Result)),
    Out = Result.out.

test(a_wrong_value_for_swipl_is_a_usage_error,
     [forall(member(Flags, [['--stack-limit=lots'], ['-p', nowhere], ['--quiet=1']])), Status == exit(2)]) :-
    with_script(["main."], Directory, run(['-g', main|Flags], Directory, Result)),
    assertion(contains(Result.err, " takes ")),
    Status = Result.status.

test(a_goal_is_the_only_root, Roots == ["(===>)/2"]) :-
    with_script([":- op(700, xfx, ===>).", "_ ===> T :- spin(T), nonvar(T)."], Directory,
                ( run(['-g', 'a ===> 0.4'], Directory, Result),
                  log_in(Directory, Log),
                  prof_rows(Log, [view(tree), threshold(50)], Rows)
                )),
    must_equal(Result.status-Result.out, exit(0)-""),
    findall(Name, ( member(Row, Rows), _{depth:0, name:Name, predicate:_} :< Row ), Roots).

test(loading_is_sampled_only_on_request) :-
    with_script([":- spin(0.4).", ":- initialization(true, main)."], Directory,
                ( run([], Directory, _),
                  run(['--load'], Directory, _),
                  log_in(Directory, First),
                  atom_concat(First, '.1', Second),
                  maplist(spun, [First, Second], [Without, With])
                )),
    assertion(Without =:= 0),
    assertion(With > 0.2).

test(counts, Calls == [3]) :-
    with_script(["main :- p, p, p.", "p."], Directory,
                ( run(['--count=calls', '-g', main], Directory, _),
                  log_in(Directory, Log),
                  logged_calls(Log, "p/0", Calls)
                )).

test(control_c, forall(member(Flags-Status, [[]-exit(1), ['-g', 'main([])']-exit(130)]))) :-
    append([run|Flags], ['my café.pl'], Arguments),
    command_line(Arguments, Command),
    with_script([":- initialization(main, main).", "main(_) :- spin(0.2), say(ready), spin(100)."],
                Directory,
                with_child(Command, [cwd(Directory), signals(['--default-signal=PROF,INT'])], Child,
                           ( await_output(Child, "ready"),
                             signal_child(Child, int),
                             finish_child(Child, Result)
                           ))),
    must_equal(Result.status, Status),
    assertion(contains(Result.err, "busy:count_to/1")).

test(refusals_leave_no_log,
     forall(member(Lines-Flags-Status-Words,
                   [ ["main."]-[]-2-"Name a goal with -g",
                     ["main."]-['-g', 'a(']-2-"'a(' is no goal",
                     ["main."]-['--sample-rate=0']-2-"--sample-rate must be from 1 to 10000",
                     ["main."]-['--dir=nowhere']-1-"TICKPROF_DIR"
                   ]))) :-
    with_script(Lines, Directory, run(Flags, Directory, Result)),
    must_equal(Result.status-Result.files, exit(Status)-['my café.pl']),
    assertion(contains(Result.err, Words)).

coverage_flags(['--count=on', '--view=coverage']).

test(the_flag_pid_is_the_programs) :-
    coverage_flags(Flags),
    with_script([ "main :- current_prolog_flag(pid, Id),",
                  "    read_link('/proc/self', Own, _), atom_number(Own, Id)."
                ],
                Directory, run(['-g', main|Flags], Directory, Result)),
    must_equal(Result.status, exit(0)).

% The first command that fails is not found, and the second is refused.
test(exec_keeps_the_counts,
     forall(( ( coverage_flags(Flags) ; Flags = ['--count=calls'] ),
              member(Main-Status,
                     [ "main :- p, p, exec(sh('-c', 'exit 7'))."-7,
                       "main :- p, catch(exec('/no/such'), _, true), catch(exec(sh(_)), _, true), p."-0
                     ])
            ))) :-
    with_script([":- use_module(library(unix)).", Main, "p."], Directory,
                ( run(['-g', main|Flags], Directory, Result),
                  atom_concat(Directory, '/log*', Pattern),
                  expand_file_name(Pattern, Logs),
                  complete(Logs, true),
                  logged_calls(Logs, "p/0", Calls)
                )),
    must_equal(Result.status-Calls, exit(Status)-[2]),
    assertion(contains(Result.err, "Log: ")).

test(through_a_symbolic_link, Out == "tickprof 1.0.0\n") :-
    checkout_path('scripts/tickprof', Script),
    with_directory(Directory,
                   ( directory_file_path(Directory, link, Link),
                     link_file(Script, Link, symbolic),
                     run_child(command([Link, '--version']), [env(['TICKPROF'='[]'])], Result)
                   )),
    must_equal(Result.files, []),
    Out = Result.out.

:- end_tests(run).

run_suite(Flags, Directory, Result) :-
    append([test, '--file=log'|Flags], ['my café.pl'], Arguments),
    run_tickprof(Arguments, Directory, Result).

:- begin_tests(test).

test(the_time_is_that_of_the_tests) :-
    with_script([ "work :- forall(true, spin(0.2)), true.",
                  ":- begin_tests(u).", "test(t) :- work.", ":- end_tests(u)."
                ],
                Directory,
                ( run_suite([], Directory, _),
                  log_in(Directory, Log),
                  prof_rows(Log, [], Rows)
                )),
    assertion(( member(Row, Rows), _{name:"work/0", total:Total} :< Row, Total > 0.1 )),
    assertion(\+ ( member(Row, Rows), get_dict(predicate, Row, _:'<counted-call>'/_) )).

test(an_excluded_file_is_not_rewritten, forall(member(Flags-Status, [[]-1, ['--exclude=.']-0]))) :-
    with_script([ "p.", ":- begin_tests(u).",
                  "test(t) :- \\+ tickprof:profile_data(user:p/0, calls, _).", ":- end_tests(u)."
                ],
                Directory, run_suite(Flags, Directory, Result)),
    must_equal(Result.status, exit(Status)).

test(the_tests_that_loaded_run, forall(member(Fault, ["p(.", ":- use_module(no_such_file)."]))) :-
    with_script([Fault, ":- begin_tests(u).", "test(t) :- make_directory(ran).", ":- end_tests(u)."],
                Directory, run_suite([], Directory, Result)),
    must_equal(Result.status-Result.files, exit(1)-[log, 'my café.pl', ran]),
    assertion(contains(Result.err, "loading them gave errors")).

:- end_tests(test).
