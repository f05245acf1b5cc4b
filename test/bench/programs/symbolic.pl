% Differentiation and simplification: term rewriting with cuts.
main :- forall(between(1, 60, _), derived(6, x * x / (x + 1) - 3 * x, _)).

derived(0, Term, Term) :- !.
derived(Times, Term, Result) :-
    slope(Term, Raw), tidy(Raw, Tidy), Fewer is Times - 1, derived(Fewer, Tidy, Result).

slope(x, 1) :- !.
slope(A + B, DA + DB) :- !, slope(A, DA), slope(B, DB).
slope(A - B, DA - DB) :- !, slope(A, DA), slope(B, DB).
slope(A * B, DA * B + A * DB) :- !, slope(A, DA), slope(B, DB).
slope(A / B, (DA * B - A * DB) / (B * B)) :- !, slope(A, DA), slope(B, DB).
slope(_, 0).

tidy(Term, Term) :- atomic(Term), !.
tidy(Term, Tidy) :-
    Term =.. [Operator, A, B], tidy(A, X), tidy(B, Y), combined(Operator, X, Y, Tidy).

combined(+, 0, Y, Y) :- !.
combined(+, X, 0, X) :- !.
combined(*, 0, _, 0) :- !.
combined(*, _, 0, 0) :- !.
combined(*, 1, Y, Y) :- !.
combined(*, X, 1, X) :- !.
combined(Operator, X, Y, Term) :- Term =.. [Operator, X, Y].
