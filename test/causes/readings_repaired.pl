% options: [memory(true)]
:- set_prolog_flag(stack_limit, 20_000_000).
gather(0, Sum, Sum) :- !.
gather(N, Sum0, Sum) :- length(Batch, 200), add(Batch, Sum0, Sum1), M is N - 1, gather(M, Sum1, Sum).
add(Batch, Sum0, Sum) :- length(Batch, Size), Sum is Sum0 + Size.
main :- gather(20_000, 0, _).
