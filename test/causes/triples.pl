% before: set_prolog_flag(profiling, on)
triple(Sum, A-B-C) :-
    between(1, Sum, A),                         % cause: search
    between(A, Sum, B),
    between(B, Sum, C),
    fits(Sum, A, B, C).
fits(Sum, A, B, C) :- A + B + C =:= Sum, A*A + B*B =:= C*C.
main :- findall(Triple, triple(60, Triple), _).
