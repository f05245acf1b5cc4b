:- module(tickprof_blueprints,
          [ process_blueprint/2,        % +Process, -Blueprint
            refuse_process/2            % +Process, +Why
          ]).
:- use_module('../base/foreign',
              [ '$tickprof_blueprint'/2, '$tickprof_file_hash'/3, '$tickprof_library'/2,
                '$tickprof_probe_signals'/0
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
    (   Result = library(Library)
    ->  format(atom(Theirs), '/proc/~d/root~w', [Process, Library]),
        own_blueprint(Ours, Own),
        (   is_same_library(Ours, Theirs)
        ->  Blueprint = Own
        ;   refuse_process(Process, layout)
        )
    ;   Result = refused(Why),
        refuse_process(Process, Why)
    ).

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
