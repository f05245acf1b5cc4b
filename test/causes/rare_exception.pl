% innocent
% before: set_prolog_flag(profiling, on)
:- set_prolog_flag(optimise, true).
% The test nearly always fails, and that is what lets a candidate through.
pair(X-Y) :- between(1, 200, X), between(1, 200, Y), \+ banned(X, Y).
banned(X, Y) :- X * Y =:= 91.
main :- findall(Pair, pair(Pair), _).
