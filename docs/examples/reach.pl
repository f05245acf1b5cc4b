% Counts the pairs of stops on a ring line between which one can travel.
:- table reach/2.

main :- aggregate_all(count, reach(_, _), Count), writeln(Count).

reach(From, To) :- next(From, To).
reach(From, To) :- next(From, Via), reach(Via, To).

next(From, To) :- between(1, 500, From), To is From mod 500 + 1.
