% Every batch is kept, though only their sum is wanted.
% options: [memory(true)]
:- set_prolog_flag(stack_limit, 20_000_000).
gather(0, Batches, Sum) :- !, foldl(add, Batches, 0, Sum).      % cause: stacks
gather(N, Batches, Sum) :- length(Batch, 200), M is N - 1, gather(M, [Batch|Batches], Sum).
add(Batch, Sum0, Sum) :- length(Batch, Size), Sum is Sum0 + Size.
main :- forall(between(1, 4, _), catch(gather(20_000, [], _), error(resource_error(_), _), true)).
