% Makes a table of facts while it loads, and then looks one up.
term_expansion(squares(Count), Facts) :-
    findall(square(N, Square), ( between(1, Count, N), Square is N * N ), Facts).

squares(150_000).

main :- square(12, Square), writeln(Square).
