% All solutions for nine queens: backtracking with arithmetic tests.
main :- numlist(1, 9, Rows), forall(between(1, 3, _), findall(Qs, placed(Rows, [], Qs), _)).

placed([], Queens, Queens).
placed(Free, Placed, Queens) :-
    taken(Row, Free, Left),
    safe(Placed, Row, 1),
    placed(Left, [Row|Placed], Queens).

taken(Element, [Element|Left], Left).
taken(Element, [Other|List], [Other|Left]) :- taken(Element, List, Left).

safe([], _, _).
safe([Other|Placed], Row, Distance) :-
    abs(Row - Other) =\= Distance,
    Further is Distance + 1,
    safe(Placed, Row, Further).
