% The addition comes after the recursive call.
% options: [memory(true)]
:- set_prolog_flag(stack_limit, 20_000_000).
sum(0, 0) :- !.                                                 % cause: stacks
sum(N, Sum) :- M is N - 1, sum(M, Rest), Sum is Rest + N.
main :- forall(between(1, 4, _), catch(sum(1_000_000, _), error(resource_error(_), _), true)).
