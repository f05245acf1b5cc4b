total(N, Sum0, Sum) :- N > 0, !, Sum1 is Sum0 + N, M is N - 1, total(M, Sum1, Sum).
total(0, Sum, Sum) :- !.
total(N, _, _) :- domain_error(nonneg, N).
main :- total(500000, 0, _).
