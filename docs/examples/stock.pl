% Keeps count of a stock. The loop should run in constant space, but it overflows the stack.
:- set_prolog_flag(stack_limit, 200_000_000).   % a fifth of the usual, so that it ends sooner

main :- days(2_000_000, 0, Stock), print(Stock), nl.

days(0, Stock, Stock) :- !.
days(Day, Stock0, Stock) :-
    change(Stock0, buy, Stock1),
    Next is Day - 1,
    days(Next, Stock1, Stock).

change(Stock0, Order, Stock) :- Order == buy, Stock is Stock0 + 1.
change(Stock0, Order, Stock) :- Order == sell, Stock is Stock0 - 1.
