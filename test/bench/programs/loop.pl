% A tail-recursive loop, which runs in constant space.
main :- countdown(5000000).

countdown(0) :- !.
countdown(Steps) :- Fewer is Steps - 1, countdown(Fewer).
