% queens.pl after the fix: it checks each queen as it is placed.
main :- aggregate_all(count, queens(9, _), Count), print(Count), nl.

queens(N, Qs) :-
    numlist(1, N, Rows),
    place(Rows, [], Qs).

place([], Qs, Qs).
place(Rows, Placed, Qs) :-
    select(Q, Rows, Others),
    no_attack(Placed, Q, 1),
    place(Others, [Q|Placed], Qs).

no_attack([], _, _).
no_attack([R|Rs], Q, D) :- abs(Q - R) =\= D, E is D + 1, no_attack(Rs, Q, E).
