% Merge sort: list traversal with if-then-else.
main :-
    findall(Key, ( between(1, 20000, I), Key is I * 7919 mod 10007 ), Keys),
    forall(between(1, 8, _), sorted(Keys, _)).

sorted([], []).
sorted([First|Rest], Sorted) :-
    (   Rest == []
    ->  Sorted = [First]
    ;   dealt([First|Rest], Left, Right), sorted(Left, A), sorted(Right, B), merged(A, B, Sorted)
    ).

dealt([], [], []).
dealt([First|Rest], [First|Left], Right) :- dealt(Rest, Right, Left).

merged([], List, List).
merged([First|Rest], Others, Merged) :- merged_with(Others, First, Rest, Merged).

merged_with([], First, Rest, [First|Rest]).
merged_with([Other|Others], First, Rest, [Least|Merged]) :-
    (   First =< Other
    ->  Least = First, merged_with(Rest, Other, Others, Merged)
    ;   Least = Other, merged_with(Others, First, Rest, Merged)
    ).
