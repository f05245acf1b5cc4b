% innocent
:- dynamic order/3.
:- forall(between(1, 20000, I), assertz(order(I, a, b))).
main :- forall(between(1, 20000, I), order(I, _, _)).
