% Adds up batches of readings. It keeps every batch, and so overflows the stack.
:- set_prolog_flag(stack_limit, 40_000_000).    % far below the usual, so that it ends sooner

main :- gather(100_000, [], Sum), print(Sum), nl.

gather(0, Batches, Sum) :- !, foldl(add, Batches, 0, Sum).
gather(N, Batches, Sum) :- batch(Batch), M is N - 1, gather(M, [Batch|Batches], Sum).

batch(Batch) :- format(codes(Batch), "~`7t~200|", []).

add(Batch, Sum0, Sum) :- sum_list(Batch, Part), Sum is Sum0 + Part.
