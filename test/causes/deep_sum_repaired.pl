% options: [memory(true)]
:- set_prolog_flag(stack_limit, 20_000_000).
sum(0, Sum, Sum) :- !.
sum(N, Sum0, Sum) :- M is N - 1, Sum1 is Sum0 + N, sum(M, Sum1, Sum).
main :- sum(1_000_000, 0, _).
