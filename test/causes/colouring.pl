% before: set_prolog_flag(profiling, on)
colour(red).
colour(green).
colour(blue).
colouring(Colours) :-
    length(Colours, 10),
    maplist(colour, Colours),                   % cause: search
    proper(Colours).
proper([A, B|Others]) :- differ(Others, A, B).
differ([], A, B) :- A \== B.
differ([C|Others], A, B) :- A \== B, A \== C, differ(Others, B, C).
main :- forall(colouring(_), true).
