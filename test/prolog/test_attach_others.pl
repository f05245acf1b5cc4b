:- module(test_attach_others, []).
:- use_module(library(filesex), [chmod/2, copy_file/2, directory_file_path/3]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module(library(plunit)).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/attach/blueprints').
:- use_module('../../prolog/tickprof/attach/tracer').
:- use_module('../../prolog/tickprof/base/foreign', ['$tickprof_library'/2]).
:- use_module(support/attaching).
:- use_module(support/child).
:- use_module(support/sampling).

/** <module> Attaching to other Prologs, saved states and containers, and the refusals

TICKPROF_OTHER_SWIPL names a swipl of another version.
*/

:- meta_predicate with_program(+, +, -, 0).

with_program(Words, Options, Child, Body) :-
    with_child(command(Words), Options, Child, ( await_output(Child, "ready"), Body )).

program(File) :- checkout_path('test/prolog/programs/attached.pl', File).

swipl(Swipl) :- current_prolog_flag(executable, Swipl).

busy(Swipl, [Swipl, '-f', none, '-g', quarters, Program]) :- program(Program).

succeeds(Words) :-
    run_child(command(Words), [], Result),
    Result.status == exit(0).

has_namespaces :- succeeds([unshare, '-Urmpf', '--mount-proc', true]).

is_root :- run_child(command([id, '-u']), [], Result), Result.out == "0\n".

own_library(Library) :-
    current_prolog_flag(pid, Self),
    '$tickprof_library'(Self, library(Library, _, _)).

% One more byte makes it another library, which a process that is given Setting loads.
other_library(Directory, Copy, Setting) :-
    own_library(Library),
    file_base_name(Library, File),
    atomic_list_concat([Stem, so, Major|_], '.', File),
    atomic_list_concat([Stem, so, Major], '.', Name),
    directory_file_path(Directory, Name, Copy),
    copy_file(Library, Copy),
    setup_call_cleanup(open(Copy, append, Out), nl(Out), close(Out)),
    atom_concat('LD_PRELOAD=', Copy, Setting).

must_be_true(Child) :-
    attached(Child, 1000, [sample_rate(4000)], Profile),
    share(Profile, [], _{predicate:user:light/0}, total, Light),
    share(Profile, [], _{predicate:user:heavy/0}, total, Heavy),
    between_bounds(0.17, 0.33, Light / (Light + Heavy)),
    between_bounds(0.7, 1.001, Light + Heavy).

attach(Prefix, Child, Flags, command(Words)) :-
    checkout_path('scripts/tickprof', Script),
    append([Prefix, [Script, attach, Child.pid], Flags], Words).

must_refuse(Prefix, Child, Words) :-
    attach(Prefix, Child, ['--seconds=0.1'], Command),
    run_child(Command, [], Result),
    assertion(Result.status-Result.files == exit(1)-[]),
    assertion(split_string(Result.err, "\n", "", [_, ""])),
    assertion(contains(Result.err, Words)).

saved_state(State, StandAlone) :-
    swipl(Swipl),
    program(Program),
    atom_concat('--stand_alone=', StandAlone, Flag),
    succeeds([Swipl, '-f', none, '-o', State, '--goal=quarters', Flag, '--autoload=false', '-c', Program]).

% A swipl that does nothing but run this script, where one is looked for beside the library.
false_swipl(Directory, Script) :-
    directory_file_path(Directory, swipl, File),
    setup_call_cleanup(open(File, write, Out), format(Out, "#!/bin/sh~n~w~n", [Script]), close(Out)),
    chmod(File, +x).

:- begin_tests(attach_others).

test(another_version, condition(getenv('TICKPROF_OTHER_SWIPL', _))) :-
    getenv('TICKPROF_OTHER_SWIPL', Swipl),
    busy(Swipl, Words),
    with_program(Words, [], Child, must_be_true(Child)).

test(another_library) :-
    swipl(Swipl),
    busy(Swipl, Words),
    with_directory(Directory, ( other_library(Directory, _, Setting),
                                with_program([env, Setting|Words], [], Child, must_be_true(Child))
                              )).

test(a_saved_state, forall(member(StandAlone, [false, true]))) :-
    current_prolog_flag(home, Home),
    own_library(Library),
    file_directory_name(Library, Libraries),
    with_directory(Directory, ( directory_file_path(Directory, state, State),
                                saved_state(State, StandAlone),
                                with_program([State], [env(['SWI_HOME_DIR'=Home, 'LD_LIBRARY_PATH'=Libraries])],
                                             Child, must_be_true(Child))
                              )).

% Were it run, it would spin until the time limit.
test(a_stand_alone_state_is_never_run_even_if_named_swipl) :-
    current_prolog_flag(home, Home),
    with_directory(Directory,
                   ( other_library(Directory, _, Setting),
                     directory_file_path(Directory, swipl, State),
                     saved_state(State, true),
                     with_program([env, Setting, State], [env(['SWI_HOME_DIR'=Home])], Child,
                                  ( get_time(Start),
                                    must_refuse([], Child, "no swipl of its"),
                                    get_time(End)
                                  ))
                   )),
    assertion(End - Start < 10).

test(the_stand_in_has_the_targets_user_and_namespaces_and_no_more, condition((is_root, has_namespaces))) :-
    with_directory(Directory,
                   ( other_library(Directory, _, Preload),
                     chmod(Directory, 0o777),
                     directory_file_path(Directory, seen, Seen),
                     format(atom(Script), '(cat /proc/$$/status; env; readlink /proc/$$/ns/mnt) >~w', [Seen]),
                     false_swipl(Directory, Script),
                     with_program([unshare, '-m', setpriv, '--reuid=65534', '--regid=65533', '--groups=65532',
                                   env, Preload, sh, '-c', 'echo ready; read line'], [], Child,
                                  ( must_refuse([env, 'SECRET=1'], Child, "no swipl of its"),
                                    format(atom(Link), '/proc/~d/ns/mnt', [Child.pid]),
                                    run_child(command([readlink, Link]), [], Mounts)
                                  )),
                     read_file_to_string(Seen, Text, [])
                   )),
    forall(member(Line, [ "Uid:\t65534\t65534\t65534\t65534", "Gid:\t65533\t65533\t65533\t65533",
                          "Groups:\t65532 \n", "CapPrm:\t0000000000000000", "NoNewPrivs:\t1", Mounts.out
                        ]),
           assertion(contains(Text, Line))),
    assertion(\+ contains(Text, "SECRET")).

% Its library and its source exist only in its own mounts.
test(a_containers_sources_are_read_after_its_end, condition(has_namespaces)) :-
    swipl(Swipl),
    program(Program),
    with_directory(Outside, with_directory(Inside,
        ( other_library(Outside, _, _),
          format(atom(Script),
                 'mount -t tmpfs none ~w && cd ~w && cp -d ~w/* ~w . && LD_PRELOAD=$(echo $PWD/libswipl*) exec ~w \c
                  -f none -g quarters attached.pl', [Inside, Inside, Outside, Program, Swipl]),
          with_program([unshare, '-Urm', sh, '-c', Script], [], Target,
                       ( checkout_path('scripts/tickprof', Tickprof),
                         run_child(command([Tickprof, dump, Target.pid]), [], Dump),
                         attach([], Target, ['--by=line', '--sample-rate=2000'], Command),
                         with_child(Command, [], Child, end_while_attached(Target, Child, Result))
                       ))
        ))),
    assertion(Dump.status-Dump.err == exit(0)-""),
    assertion(contains(Result.out, "attached.pl:9")),
    assertion(\+ contains(Result.out, "gone")),
    assertion(contains(Result.err, "--source-map=/=/proc/")).

end_while_attached(Target, Child, Result) :-
    await(Child, ( read_file_to_string(Child.err, Text, []), contains(Text, "Ctrl-C") )),
    sleep(1),
    signal_child(Target, kill),
    finish_child(Child, Result).

test(a_blueprint_out_of_bounds_is_refused, error(tickprof_attach(_, layout))) :-
    with_target(quarters, Child,
                ( process_blueprint(Child.pid, Blueprint),
                  string_length(Blueprint, Size),
                  format(string(Ones), "~*c", [Size, 0xff]),
                  tickprof_tracer:start_tracer(Child.pid, Ones, 0.1, [dir(Child.directory)], _)
                )).

test(no_right_to_trace, condition(has_namespaces)) :-
    with_target(quarters, Child, must_refuse([unshare, '-Ur'], Child, "no right to trace")).

test(already_traced) :-
    checkout_path('test/prolog/support/under_tracer.c', Source),
    swipl(Swipl),
    busy(Swipl, Words),
    with_directory(Directory,
                   ( directory_file_path(Directory, under_tracer, Tracer),
                     succeeds([cc, '-o', Tracer, Source]),
                     with_program([Tracer|Words], [], Child, must_refuse([], Child, "is already traced"))
                   )).

test(replaced_on_disk) :-
    swipl(Swipl),
    busy(Swipl, Words),
    with_directory(Directory,
                   ( other_library(Directory, Copy, Setting),
                     with_program([env, Setting|Words], [], Child,
                                  ( delete_file(Copy), must_refuse([], Child, "replaced on disk") ))
                   )).

test(unknown_layout) :-
    own_library(Library),
    atom_concat('LD_PRELOAD=', Library, Preload),
    with_program([env, Preload, sh, '-c', 'echo ready; read line'], [], Child,
                 must_refuse([], Child, "is not one that tickprof knows")).

:- end_tests(attach_others).
