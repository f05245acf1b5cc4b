step(X, Y) :- Y is X + 1.
count(200000) :- !.
count(X) :- step(X, Y), numlist(1, 20, _), count(Y).
main :- count(0).
