% options: [memory(true)]
:- set_prolog_flag(stack_limit, 20_000_000).
gather(0, Count, Count) :- !.
gather(N, Count0, Count) :- format(codes(_), "~`7t~200|", []), M is N - 1, Count1 is Count0 + 1, gather(M, Count1, Count).
main :- gather(3000, 0, _).
