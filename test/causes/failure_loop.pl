% innocent
% before: set_prolog_flag(profiling, on)
:- set_prolog_flag(optimise, true).
main :- between(1, 200, Row), between(1, 200, Column), visit(Row, Column), !.
visit(200, 200).
visit(Row, Column) :- Cell is Row * Column, nb_setval(cell, Cell), fail.
