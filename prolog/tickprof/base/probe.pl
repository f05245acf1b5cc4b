:- module(tickprof_probe,
          [ must_know_vm/0
          ]).
:- use_module(foreign, []).
:- use_module(messages, [version_text/2]).

/** <module> Check that this process can be recorded

Nothing is checked at load, so a program that only loads the library, or only
reads logs, runs wherever Prolog does.
*/

% Specimens whose contents the probe knows.
:- dynamic dynamic_specimen/0.
grammar_specimen --> grammar_specimen.

:- thread_local local_specimen/0.
rules_specimen(1).
rules_specimen(2).
rules_specimen(3) :- grammar_specimen(_, _).
rules_specimen(4) :- grammar_specimen(_, _).
rules_specimen(5) :- grammar_specimen(_, _).

:- module_transparent transparent_specimen/1.
transparent_specimen(Goal) :- call(system:Goal, []).

:- set_prolog_flag(double_quotes, string).
string_specimen("short").
string_specimen("a string that takes several words of its clause's code").

%!  must_know_vm is det.
%
%   The system's rules are checked each time, since a process can tighten them.
%   The VM's layout is probed until it has been found.
%
%   @error tickprof_vm(Why) if samples cannot be taken from this process.

must_know_vm :-
    (   with_mutex(tickprof_probe, refusal(Why))
    ->  throw(error(tickprof_vm(Why), _))
    ;   true
    ).

refusal(built_for(Built, Running)) :-
    tickprof_foreign:'$tickprof_built_for'(Built),
    current_prolog_flag(version, Running),
    Built =\= Running.
refusal(Why) :-
    tickprof_foreign:'$tickprof_obstacle'(Why).
refusal(layout(Part)) :-
    \+ tickprof_foreign:'$tickprof_layout_known',
    specimens(Specimens),
    probe_with_gc(Specimens, unknown(Part)).

%   specimens(-Specimens)
%
%   The objects that c/vm/specimens.h describes.

specimens([ grammar(tickprof_probe:Grammar), file(File), line(Line), modified(Modified),
            dynamic(tickprof_probe:dynamic_specimen), erased(Erased),
            loads(Loads), local(tickprof_probe:local_specimen),
            rules(tickprof_probe:rules_specimen(_)),
            transparent(tickprof_probe:transparent_specimen(_)),
            strings(tickprof_probe:string_specimen(_)),
            choice(tickprof_foreign:'$tickprof_choice_specimen'(_)),
            thread(Thread)
          ]) :-
    Grammar = grammar_specimen(_, _),
    non_terminal(grammar_specimen/2),   % which the saved states of 9.2 forget
    predicate_property(Grammar, file(File)),
    predicate_property(Grammar, line_count(Line)),
    (   source_file_property(File, modified(Modified)),
        source_file_property(File, load_count(Loads))
    ->  true
    ;   Modified = 0.0, Loads = 0       % a saved state does not tell
    ),
    assertz(dynamic_specimen, Erased),
    erase(Erased),
    thread_self(Thread).

% Turns garbage collection on meanwhile, since the probe watches one.
probe_with_gc(Specimens, Result) :-
    current_prolog_flag(gc, Collect),
    setup_call_cleanup(
        set_prolog_flag(gc, true),
        probe(Specimens, Found),
        set_prolog_flag(gc, Collect)),
    Result = Found.

% Makes no last call: the probe reads its caller's frame, which must be that of a plain clause.
probe(Specimens, Result) :-
    tickprof_foreign:'$tickprof_probe'(Specimens, Found),
    Result = Found.

:- multifile prolog:error_message//1.

prolog:error_message(tickprof_vm(Why)) -->
    [ 'tickprof cannot record ' ],
    cause_and_remedy(Why).

cause_and_remedy(built_for(Built, Running)) -->
    { version_text(Built, Old), version_text(Running, New) },
    [ 'on this SWI-Prolog: it was built for ~w and this is ~w.'-[Old, New], nl,
      'Run pack_rebuild(tickprof).'
    ].
cause_and_remedy(no_proc) -->
    [ 'here: /proc does not list the threads of this process.', nl,
      'Mount it in this container or chroot: mount -t proc proc /proc'
    ].
cause_and_remedy(denied(Call)) -->
    [ 'here: the system call ~w is not allowed.'-[Call], nl,
      'Allow it in the container\'s seccomp profile, or add SystemCallFilter=~w '-[Call],
      'to the systemd unit.'
    ].
cause_and_remedy(no_trial(Message)) -->
    [ 'here: a system-call filter may be in force, and no child process could be started ',
      'to try it safely (~w).'-[Message], nl,
      'Let this process start one: allow the system call clone, or raise its limit on ',
      'processes or memory.'
    ].
cause_and_remedy(layout('new thread')) -->
    !,
    [ 'here: it could not start a thread.', nl,
      'Raise the limit on processes (ulimit -u, TasksMax=) or on memory.'
    ].
cause_and_remedy(layout('thread-local data')) -->
    !,
    [ 'in this process: it cannot find Prolog\'s threads, as happens when another program ',
      'opens libswipl with dlopen.', nl,
      'Run the code with swipl, or start that program with LD_PRELOAD set to libswipl\'s path.'
    ].
cause_and_remedy(layout(Part)) -->
    { current_prolog_flag(version, Running), version_text(Running, Version) },
    [ 'on this SWI-Prolog: the layout of its ~w is not one that tickprof knows '-[Part],
      '(this is version ~w).'-[Version], nl,
      'Use a newer tickprof, or a version of SWI-Prolog that its docs/platforms.md lists.'
    ].
