:- dynamic emp/4.
:- forall(between(1, 5000, I), assertz(emp(I, I, [a,b,c,d,e,f,g,h,i,I], x))).
main :- forall(between(1, 50, I), ( K is I * 100, known(K) )).
known(K) :- emp(_, K, [a,b,c,d,e,f,g,h,i,K], _), !.
