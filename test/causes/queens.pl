% before: set_prolog_flag(profiling, on)
queens(N, Qs) :-
    numlist(1, N, Rows),
    permutation(Rows, Qs),                      % cause: search
    safe(Qs).
safe([]).
safe([Q|Qs]) :- no_attack(Qs, Q, 1), safe(Qs).
no_attack([], _, _).
no_attack([R|Rs], Q, D) :- abs(Q - R) =\= D, E is D + 1, no_attack(Rs, Q, E).
main :- findall(Qs, queens(8, Qs), _).
