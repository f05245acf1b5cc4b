term_expansion(pages, Facts) :-
    findall(page(Name, [srv,www,site,en,docs,manual,v1,html], I),
            ( between(1, 3000, I), atom_concat(p, I, Name) ), Facts).
pages.
main :- forall(member(Name, [p2000, p2500, p3000]), number_of(Name, _)).
number_of(Name, N) :-
    page(Name, [srv,www,site,en,docs,manual,v1,html], N).
