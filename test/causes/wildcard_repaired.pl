:- dynamic price/2.
:- forall(between(1, 5000, I), ( number_string(I, S), assertz(price(S, I)) )).
main :- forall(member(S, ["3000", "4000", "5000"]), cost(S, _)).
cost(S, Cost) :- ( price(S, Known) -> Cost = Known ; Cost = 0 ).
