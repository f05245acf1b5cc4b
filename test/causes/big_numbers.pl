% innocent
% Nearly all its time is in is/2, which compiling would not shorten.
main :- forall(between(1, 20, N), power(N, _)).
power(N, Digits) :-
    Power is 7 ** (100000 + N),
    Digits is msb(Power).
