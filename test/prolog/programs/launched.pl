% Profiles work/0 from a directive, from main/0, or when it is asked to.
:- use_module(library(tickprof)).
:- use_module(callers).

work :- forall(between(1, 200, _), callers:spin), callers:done.

switched :-
    profinit([sample_rate(2000)]), profon, work, profend,
    (   shows_work
    ->  print_names
    ;   switched
    ).

wrapped :-
    with_output_to(string(_), tickprof(work, [sample_rate(2000)])),
    (   shows_work
    ->  print_names
    ;   wrapped
    ).

shows_work :-
    prof_rows(latest, [focus(work/0)], [_|_]).

print_names :-
    prof_rows(latest, [hide(none)], Rows),
    forall(member(Row, Rows), ( get_dict(name, Row, Name), writeln(Name) )).

:- if(getenv('LAUNCHER', directive)).
:- switched.
:- elif(getenv('LAUNCHER', main)).
:- initialization(main, main).
main :- switched.
:- endif.
