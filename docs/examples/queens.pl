% Places nine queens by trying every permutation of the rows.
main :- aggregate_all(count, queens(9, _), Count), print(Count), nl.

queens(N, Qs) :-
    numlist(1, N, Rows),
    permutation(Rows, Qs),
    safe(Qs).

safe([]).
safe([Q|Qs]) :- no_attack(Qs, Q, 1), safe(Qs).

no_attack([], _, _).
no_attack([R|Rs], Q, D) :- abs(Q - R) =\= D, E is D + 1, no_attack(Rs, Q, E).
