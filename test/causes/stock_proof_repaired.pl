:- dynamic stock/2.
:- forall(between(1, 3000, I), assertz(stock(I, 0))).
main :- forall(between(2950, 3000, I), handle(I)).
handle(I) :-
    clause(stock(I, _), Body), !,
    Body == true.
