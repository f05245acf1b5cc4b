:- module(tickprof_blueprints,
          [ process_blueprint/2,        % +Process, -Blueprint
            refuse_process/2            % +Process, +Why
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../base/foreign',
              [ '$tickprof_blueprint'/2, '$tickprof_file_hash'/3, '$tickprof_library'/2,
                '$tickprof_probe_signals'/0, '$tickprof_stand_in'/5
              ]).
:- use_module('../base/probe', [must_know_vm/0]).

/** <module> Learn the layout of another process's Prolog, without running anything in it
*/

%!  process_blueprint(+Process:positive_integer, -Blueprint:string) is det.
%
%   Blueprint is that of its libswipl; see c/vm/blueprint.h.
%
%   @error tickprof_attach(Process, Why) if it cannot be read.

process_blueprint(Process, Blueprint) :-
    '$tickprof_library'(Process, Result),
    (   Result = refused(Why)
    ->  refuse_process(Process, Why)
    ;   own_blueprint(library(Ours, _), Own),
        Result = library(Library, _, _),
        format(atom(Theirs), '/proc/~d/root~w', [Process, Library]),
        (   is_same_library(Ours, Theirs)
        ->  Blueprint = Own
        ;   stand_in_blueprint(Process, Result, Own, Blueprint)
        )
    ).

% The blueprint comes from a throw-away Prolog, which must have loaded the very same file.
stand_in_blueprint(Process, library(Library, Inode, Program), Own, Blueprint) :-
    file_directory_name(Library, Directory),
    (   plain_swipl(Program, Directory, Swipl),
        stand_in_output(Process, Swipl, Library, Output),
        format(atom(Heading), '~d~n', [Inode]),
        string_concat(Heading, Bytes, Output),
        string_length(Own, Size),
        string_length(Bytes, Size)
    ->  Blueprint = Bytes
    ;   refuse_process(Process, no_stand_in(Library))
    ).

% A program of another name may embed Prolog, and would run its own main.
plain_swipl(Program, _, Program) :-
    file_base_name(Program, swipl).
plain_swipl(_, Directory, Swipl) :-
    current_prolog_flag(arch, Arch),
    member(Place, [['../../bin', Arch], ['swipl/bin', Arch], ['../swi-prolog/bin', Arch],
                   ['swi-prolog/bin', Arch], ['../bin'], []]),
    append([Directory|Place], [swipl], Parts),
    atomic_list_concat(Parts, /, Swipl).

stand_in_output(Process, Swipl, Library, Output) :-
    module_property(tickprof_specimens, file(Specimens)),
    file_directory_name(Library, Directory),
    atom_concat('LD_LIBRARY_PATH=', Directory, Libraries),
    atom_concat('LD_PRELOAD=', Library, Preload),       % which a path built into swipl cannot override
    stand_in_goal(Goal),
    '$tickprof_stand_in'(Process, [Swipl, '-f', none, '-F', none, '--no-packs', '-g', Goal, '-t', halt],
                         [Libraries, Preload], Specimens, Result),
    (   Result == shut_out
    ->  refuse_process(Process, shut_out)
    ;   Result = output(Output)
    ).

stand_in_goal("open_shared_object('/proc/self/fd/3', Object), \c
               call_shared_object_function(Object, install_tickprof), \c
               load_files('/proc/self/fd/4', []), \c
               tickprof_specimens:probe_layout(known), \c
               tickprof_foreign:'$tickprof_probe_signals', \c
               tickprof_foreign:'$tickprof_blueprint'(library(_, Inode), Bytes), \c
               set_stream(user_output, encoding(octet)), \c
               format('~d~n~w', [Inode, Bytes])").

own_blueprint(Library, Blueprint) :-
    must_know_vm,
    '$tickprof_probe_signals',
    '$tickprof_blueprint'(Library, Blueprint).

is_same_library(Ours, Theirs) :-
    (   same_file(Ours, Theirs)
    ->  true
    ;   '$tickprof_file_hash'(Ours, Hash, _),
        '$tickprof_file_hash'(Theirs, Hash, _)
    ).

%!  refuse_process(+Process:positive_integer, +Why) is det.

refuse_process(Process, Why) :-
    throw(error(tickprof_attach(Process, Why), _)).

:- multifile prolog:error_message//1.

prolog:error_message(tickprof_attach(Process, Why)) -->
    cause_and_remedy(Why, Process).

cause_and_remedy(no_process, Process) -->
    [ 'there is no process ~d. Find its id with pgrep -a swipl.'-[Process] ].
cause_and_remedy(no_prolog, Process) -->
    [ 'process ~d is no SWI-Prolog: it has not loaded libswipl. If it is a script or a shell, \c
       name its child: pgrep -a -P ~d.'-[Process, Process]
    ].
cause_and_remedy(forbidden, Process) -->
    [ 'no right to trace process ~d. Use sudo; or, as its user, sysctl kernel.yama.ptrace_scope=0. \c
       In a container, add --cap-add=SYS_PTRACE.'-[Process]
    ].
cause_and_remedy(traced_by(Tracer), Process) -->
    [ 'process ~d is already traced, by ~d. Detach that debugger first.'-[Process, Tracer] ].
cause_and_remedy(replaced, Process) -->
    [ 'the libswipl of process ~d has been replaced on disk, so its layout cannot be learnt. \c
       Restart the program.'-[Process]
    ].
cause_and_remedy(layout, Process) -->
    [ 'the layout of process ~d is not one that tickprof knows. If it has only just started, try \c
       again; else use a Prolog that docs/platforms.md lists.'-[Process]
    ].
cause_and_remedy(no_stand_in(Library), Process) -->
    [ 'the layout of process ~d is not one that tickprof knows: no swipl of its ~q could be probed. \c
       Install swipl with that library, mount /proc there, and use a Prolog that docs/platforms.md \c
       lists.'-[Process, Library]
    ].
cause_and_remedy(shut_out, Process) -->
    [ 'process ~d has another libswipl, and tickprof may not take its user or enter its container to \c
       probe that. Use sudo, or run tickprof in there.'-[Process]
    ].
