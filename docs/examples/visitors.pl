% Asks shop.pl for its two routes, for ever. Run it as: swipl visitors.pl PORT
:- use_module(library(http/http_client)).
:- initialization(main, main).

main([Port]) :-
    visit(Port),
    format("Visiting~n"),
    flush_output,
    forall(repeat, visit(Port)).

visit(Port) :-
    forall(member(Route, [search, pay]),
           ( format(atom(URL), "http://localhost:~w/~w", [Port, Route]),
             http_get(URL, _, [])
           )).
