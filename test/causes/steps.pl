% The stack overflows.
:- set_prolog_flag(stack_limit, 40_000_000).
step(X, Y) :- Y is X + 1.                       % cause: pile
step(_, _) :- fail.
count(X) :- step(X, Y), numlist(1, 20, _), count(Y).
main :- count(0).
