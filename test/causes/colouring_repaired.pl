% before: set_prolog_flag(profiling, on)
colour(red).
colour(green).
colour(blue).
colouring([A, B|Others]) :- length(Others, 8), colour(A), colour(B), A \== B, extend(Others, A, B).
extend([], _, _).
extend([C|Others], A, B) :- colour(C), C \== A, C \== B, extend(Others, B, C).
main :- forall(colouring(_), true).
