:- module(truth_child, []).
:- use_module('../../prolog/tickprof').

:- public record/2.

% Runs Goal for a second. It stays in its slot, as a constant goal stays in a program's code.
record(Goal, Options) :-
    profinit(Options),
    profon,
    get_time(Start),
    once(( repeat, run(Goal), get_time(Now), Now - Start > 1 )),
    profend.

run(Goal) :-
    call(Goal),
    !,
    nonvar(Goal).
