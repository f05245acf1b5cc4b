% One clause with a variable keeps Prolog from indexing inside the argument.
:- dynamic price/2.
:- forall(between(1, 5000, I), ( number_string(I, S), assertz(price(item(S), I)) )),
   assertz(price(_, 0)).
main :- forall(member(S, ["3000", "4000", "5000"]), cost(S, _)).
cost(S, Cost) :- price(item(S), Cost), !.           % cause: scan
