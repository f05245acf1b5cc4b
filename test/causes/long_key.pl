% The keys differ only at the end of a list, deeper than an index reaches.
:- dynamic emp/3.
:- forall(between(1, 5000, I), assertz(emp(I, [a,b,c,d,e,f,g,h,i,I], x))).
main :- forall(between(1, 50, I), ( K is I * 100, known(K) )).
known(K) :- emp(_, [a,b,c,d,e,f,g,h,i,K], _), !.    % cause: scan
