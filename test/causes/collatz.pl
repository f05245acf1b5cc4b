% The lengths of Collatz sequences.
main :- forall(between(1, 2000, N), steps(N, 0, _)).
steps(1, Steps, Steps) :- !.
steps(N, Steps0, Steps) :-
    M is (N mod 2) * (3 * N + 1) + (1 - N mod 2) * (N // 2), % cause: arithmetic
    succ(Steps0, Steps1),
    steps(M, Steps1, Steps).
