:- dynamic seen/2.
board(Cells) :- length(Cells, 12), maplist(cell, Cells).
cell(x).
cell(o).
:- forall(board(Cells), ( term_hash(Cells, Hash), assertz(seen(Hash, Cells)) )).
main :- forall(between(1, 200, _), known(o)).
known(C) :- Cells = [C, C, C, C, C, C, C, C, C, C, C, C], term_hash(Cells, Hash), seen(Hash, Cells), !.
