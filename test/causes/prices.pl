bill([], _, Sum, Sum).
bill([Item|Items], Prices, Sum0, Sum) :-
    member(Item-Price, Prices),                 % cause: pile
    Sum1 is Sum0 + Price,
    bill(Items, Prices, Sum1, Sum).
main :- length(Items, 300000), maplist(=(tea), Items), bill(Items, [jam-3, tea-2, oil-5], 0, _).
