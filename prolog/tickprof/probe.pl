:- module(tickprof_probe,
          [ must_know_vm/0
          ]).
:- use_module(foreign, []).
:- use_module(messages, [version_text/2]).

/** <module> Check that the shared object understands this VM
*/

:- dynamic vm_refused/1.
:- volatile vm_refused/1.

% Specimens whose contents the probe knows.
:- dynamic dynamic_specimen/0.
grammar_specimen --> grammar_specimen.

%!  must_know_vm is det.
%
%   @error tickprof_vm(Why) if samples cannot be taken from this Prolog.

must_know_vm :-
    (   vm_refused(Why)
    ->  throw(error(tickprof_vm(Why), _))
    ;   true
    ).

check_vm :-
    retractall(vm_refused(_)),
    (   refusal(Why)
    ->  assertz(vm_refused(Why)),
        print_message(error, error(tickprof_vm(Why), _))
    ;   true
    ).

refusal(Why) :-
    tickprof_foreign:'$tickprof_built_for'(Built),
    current_prolog_flag(version, Running),
    (   Built =\= Running
    ->  Why = built_for(Built, Running)
    ;   probe(unknown(Part)),
        Why = layout(Part)
    ).

% The probe watches a garbage collection.
probe(Result) :-
    Grammar = grammar_specimen(_, _),
    non_terminal(grammar_specimen/2),   % which the saved states of 9.2 forget
    predicate_property(Grammar, file(File)),
    predicate_property(Grammar, line_count(Line)),
    current_prolog_flag(gc, Collect),
    set_prolog_flag(gc, true),
    tickprof_foreign:'$tickprof_probe'(tickprof_probe:Grammar, File, Line,
                                       tickprof_probe:dynamic_specimen, Found),
    set_prolog_flag(gc, Collect),
    Result = Found.

:- multifile prolog:error_message//1.

prolog:error_message(tickprof_vm(Why)) -->
    [ 'tickprof cannot record on this SWI-Prolog: ' ],
    vm_problem(Why).

vm_problem(built_for(Built, Running)) -->
    { version_text(Built, Old), version_text(Running, New) },
    [ 'it was built for ~w and this is ~w. Run pack_rebuild(tickprof).'-[Old, New] ].
vm_problem(layout(process_vm_readv)) -->
    !,
    [ 'the system call process_vm_readv is not allowed here' ].
vm_problem(layout(Part)) -->
    [ 'the layout of its ~w is not the expected one'-[Part] ].

:- initialization(check_vm, now).
