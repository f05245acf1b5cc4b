% A midpoint rule.
:- set_prolog_flag(optimise, true).
main :- area(100000, 0.0, _).
area(0, Sum, Sum) :- !.
area(N, Sum0, Sum) :-
    Sum1 is Sum0 + 4.0 / (1.0 + (N - 0.5) * (N - 0.5) / 1.0e10),
    succ(M, N),
    area(M, Sum1, Sum).
