% Remembers boards by their twelve cells. An index takes only a few, and each has two values.
:- dynamic seen/12.
board(Board) :- length(Cells, 12), maplist(cell, Cells), Board =.. [seen|Cells].
cell(x).
cell(o).
:- forall(board(Board), assertz(Board)).
main :- forall(between(1, 200, _), known(o)).
known(C) :- seen(C, C, C, C, C, C, C, C, C, C, C, C), !.    % cause: scan
% Prolog spends its first calls looking for a better index.
:- forall(between(1, 15, _), known(o)).
