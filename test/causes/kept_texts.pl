% The snapshots take so long that the program's own collections are a small part of the run.
% options: [memory(true)]
:- set_prolog_flag(stack_limit, 20_000_000).
gather(0, Texts, Count) :- !, length(Texts, Count).             % cause: stacks
gather(N, Texts, Count) :- format(codes(Text), "~`7t~200|", []), M is N - 1, gather(M, [Text|Texts], Count).
main :- gather(100_000, [], _).
