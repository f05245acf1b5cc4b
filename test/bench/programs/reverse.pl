% Naive reverse: nothing but calls and head unification, the worst case for counting.
main :- numlist(1, 30, List), forall(between(1, 25000, _), reversed(List, _)).

reversed([], []).
reversed([First|Rest], Reversed) :- reversed(Rest, Front), joined(Front, [First], Reversed).

joined([], Back, Back).
joined([First|Front], Back, [First|List]) :- joined(Front, Back, List).
