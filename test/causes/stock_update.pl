% Takes a fact out and puts it back, by a key that no index reaches.
:- dynamic stock/2.
:- forall(between(1, 3000, I), assertz(stock([a,b,c,d,e,f,g,h,i,I], 0))).
main :- forall(between(2950, 3000, I), handle(I)).
handle(I) :-
    retract(stock([a,b,c,d,e,f,g,h,i,I], N)), !,    % cause: scan
    assertz(stock([a,b,c,d,e,f,g,h,i,I], N)).
