% Finds pages by their paths.
:- dynamic page/2.

main :-
    forall(between(1, 20000, Id), add_page(Id)),
    forall(between(1, 500, N), ( Id is N * 40, visit(Id) )).

path(Id, [srv, www, site, en, docs, manual, v1, html, Id]).

add_page(Id) :- path(Id, Path), assertz(page(Path, Id)).

visit(Id) :- path(Id, Path), page(Path, _), !.
