% Tabling: the transitive closure of a cyclic graph, and its shortest paths by answer subsumption.
:- use_module(library(aggregate)).

:- table reachable/2, distance(_, _, min).

main :-
    aggregate_all(count, reachable(_, _), Pairs),
    aggregate_all(count, distance(_, _, _), Pairs).

reachable(From, To) :- edge(From, To).
reachable(From, To) :- reachable(From, Via), edge(Via, To).

distance(From, To, 1) :- edge(From, To).
distance(From, To, Steps) :- distance(From, Via, Before), edge(Via, To), Steps is Before+1.

edge(From, To) :-
    Nodes = 300,
    between(1, Nodes, From),
    ( To is From mod Nodes + 1 ; To is From*7 mod Nodes + 1 ).
