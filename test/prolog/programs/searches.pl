:- use_module(library(tickprof), [prof_label/2]).

% Each goal spends its time in work/0. A line that must get a row ends with the goal's name.
work :- numlist(1, 2000, List), msort(List, _), atom_length(done, _).

library_call :-
    member(_, [a, b]),                          % library_call
    work.
nested :-
    pick,                                       % nested
    work.
pick :-
    between(1, 2, _),                           % nested
    atom_length(done, _).
disjunction :-
    either,                                     % disjunction
    !.
either :- ( work, atom_length(done, _) ; work ).
next_clause :-
    clauses,                                    % next_clause
    !.
clauses :- work, atom_length(done, _).
clauses.
loops :-
    forall(between(1, 9, _), inner_loop).       % loops
inner_loop :-
    forall(between(1, 9, _), work),             % loops
    atom_length(done, _).
through_c :-
    member(_, [a, b]),                          % through_c
    with_mutex(searches, work).

conditions :- ( \+ \+ work -> atom_length(done, _) ; true ).
committed :- work, !.
committed.
built_ins :- findall(x, ignore(catch(work, _, true)), _), atom_length(done, _).
labelled :- prof_label(kind=plain, work), atom_length(done, _).
