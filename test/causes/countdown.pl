total(N, Sum0, Sum) :- N > 0, Sum1 is Sum0 + N, M is N - 1, total(M, Sum1, Sum).   % cause: pile
total(0, Sum, Sum) :- true.
total(N, _, _) :- N < 0, domain_error(nonneg, N).
main :- total(500000, 0, _).
