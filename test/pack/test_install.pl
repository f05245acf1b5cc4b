:- module(test_install, []).
:- use_module(library(plunit)).
:- use_module(library(debug), [assertion/1]).
:- use_module(library(filesex),
              [delete_directory_and_contents/1, directory_file_path/3, directory_member/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(process), [process_create/3, process_wait/2]).
:- use_module(library(uri), [uri_file_name/2]).

/** <module> Install the pack as a user does, then profile with it

Each test has a sandbox: a temporary directory with an empty home, the pack's
source, and a directory to work in.
*/

:- begin_tests(install).

test(main_query_runs_after_install,
     [ forall(( source_kind(Kind), ( Kind == archive -> exists_source(library(archive)) ; true ) )),
       setup(create_sandbox(Sandbox)),
       cleanup(delete_directory_and_contents(Sandbox))
     ]) :-
    pack_source(Kind, Sandbox, Spec, Options),
    install(Sandbox, Spec, Options),
    main_query_report(Sandbox, Report),
    assertion(sub_string(Report, _, _, _, "ping/1")),
    directory_file_path(Sandbox, work, Work),
    installed_directory(Sandbox, Pack),
    sandbox_home(Sandbox, Home),
    directory_file_path(Home, '.local/bin/tickprof', Script),
    forall(member(File, ['bash-completion/completions/tickprof', 'zsh/site-functions/_tickprof']),
           assertion(( atomic_list_concat([Home, '/.local/share/', File], Path), exists_file(Path) ))),
    once(directory_member(Work, Log, [matches('PROFILING_*')])),
    forall(command(Script, Executable, Words),
           ( append(Words, [report, Log], Arguments),
             run(Sandbox, work, Executable, Arguments, Again),
             assertion(sub_string(Again, _, _, _, "ping/1"))
           )),
    directory_file_path(Pack, '.build', Rebuilt),
    assertion(\+ exists_directory(Rebuilt)).

:- end_tests(install).

command(Script, path(env), ['-u', 'SWIPL', Script]).
command(_, Swipl, [tickprof]) :-
    current_prolog_flag(version, Version),
    Version >= 90200,
    current_prolog_flag(executable, Swipl).

source_kind(directory).
source_kind(archive).
source_kind(git).
source_kind(clone).

%!  pack_source(+Kind, +Sandbox, -Spec, -Options) is det.
%
%   Make a source of that kind, which pack_install(Spec, Options) installs.

pack_source(archive, Sandbox, Archive, []) :-
    checkout_file('scripts/package', Package),
    run(Sandbox, '.', path(bash), [Package, Sandbox], Output),
    split_string(Output, "", "\n", [Path]),
    atom_string(Archive, Path).
pack_source(directory, Sandbox, URL, []) :-
    pack_source(archive, Sandbox, Archive, _),
    run(Sandbox, '.', path(tar), ['-xzf', Archive], _),
    directory_file_path(Sandbox, tickprof, Directory),
    uri_file_name(URL, Directory).
pack_source(git, Sandbox, tickprof, [pack(tickprof), url(URL), git(true)]) :-
    pack_source(directory, Sandbox, URL, _),
    git(Sandbox, [init]),
    git(Sandbox, [add, '.']),
    git(Sandbox, [commit, '-m', 'Add the pack']).
pack_source(clone, Sandbox, '.', []) :-
    pack_source(git, Sandbox, _, _).

git(Sandbox, Arguments) :-
    run(Sandbox, tickprof, path(git),
        ['-c', 'user.name=test', '-c', 'user.email=test@localhost'|Arguments], _).

% With no server set, the installer neither asks nor tells the network anything.
install(Sandbox, Spec, Options) :-
    ( Spec == '.' -> Where = tickprof ; Where = '.' ),
    prolog(Sandbox, Where,
           [ use_module(library(prolog_pack)),
             set_setting(prolog_pack:server, ''),
             pack_install(Spec, [ interactive(false), global(false),
                                  inquiry(false), register(false)
                                | Options
                                ])
           ], _).

main_query_report(Sandbox, Report) :-
    checkout_file('test/workloads/mutual_tail.pl', Program),
    prolog(Sandbox, work,
           [ use_module(library(tickprof)),
             consult(Program),
             (profinit, profon, run(10 000 000), profoff, showprofres)
           ], Report).

installed_directory(Sandbox, Directory) :-
    prolog(Sandbox, work, [(pack_property(tickprof, directory(D)), write(D))], Directory).

create_sandbox(Sandbox) :-
    tmp_file(pack, Sandbox),
    make_directory(Sandbox),
    sandbox_home(Sandbox, Home),
    make_directory(Home),
    directory_file_path(Sandbox, work, Work),
    make_directory(Work).

sandbox_home(Sandbox, Home) :-
    directory_file_path(Sandbox, 'home with spaces', Home).

checkout_file(Relative, Path) :-
    module_property(test_install, file(ThisFile)),
    file_directory_name(ThisFile, Here),
    atom_concat('../../', Relative, FromHere),
    absolute_file_name(FromHere, Path, [relative_to(Here)]).

prolog(Sandbox, Directory, Goals, Output) :-
    current_prolog_flag(executable, Swipl),
    phrase(goal_arguments(Goals), GoalArguments),
    append(['--on-error=status'|GoalArguments], ['-t', halt], Arguments),
    run(Sandbox, Directory, Swipl, Arguments, Output).

goal_arguments([]) --> [].
goal_arguments([Goal|Goals]) -->
    { format(atom(Text), "~k", [Goal]) },
    ['-g', Text],
    goal_arguments(Goals).

%!  run(+Sandbox, +Directory, +Executable, +Arguments, -Output:string) is semidet.
%
%   Run a command in a directory of the sandbox. Its environment is bare, so that
%   neither the checkout nor the developer's packs can stand in for the installed one.

run(Sandbox, Directory, Executable, Arguments, Output) :-
    directory_file_path(Sandbox, Directory, Cwd),
    sandbox_home(Sandbox, Home),
    getenv('PATH', Path),
    current_prolog_flag(executable, Swipl),
    process_create(Executable, Arguments,
                   [ cwd(Cwd), env(['HOME'=Home, 'PATH'=Path, 'LANG'='C.UTF-8', 'SWIPL'=Swipl]),
                     stdin(null), stdout(pipe(Out)), process(Pid)
                   ]),
    call_cleanup(read_string(Out, _, Output), close(Out)),
    process_wait(Pid, Status),
    (   Status == exit(0)
    ->  true
    ;   print_message(error, format("~q ~q: ~q~n~s", [Executable, Arguments, Status, Output])),
        fail
    ).
