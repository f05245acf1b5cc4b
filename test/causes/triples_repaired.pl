% before: set_prolog_flag(profiling, on)
triple(Sum, A-B-C) :-
    between(1, Sum, A),
    Top is Sum * (Sum - 2*A),
    Bottom is 2 * (Sum - A),
    Top > 0,
    divmod(Top, Bottom, B, 0),
    A =< B,
    C is Sum - A - B.
main :- findall(Triple, triple(60, Triple), _).
