% A web server with one route that computes and one that waits. Run it as: swipl shop.pl PORT
:- use_module(library(http/http_server)).
:- initialization(main, main).

:- http_handler('/search', search, []).
:- http_handler('/pay', pay, []).

main([Argument]) :-
    atom_number(Argument, Port),
    http_server([port(localhost:Port)]),
    thread_get_message(_).

search(_Request) :-
    findall(Price-Item, price(Item, Price), Offers),
    msort(Offers, [Price-Item|_]),
    reply_json_dict(_{item:Item, price:Price}).

price(Item, Price) :- between(1, 50_000, Item), Price is Item * 7919 mod 1000.

pay(_Request) :-
    ask_bank(Answer),
    reply_json_dict(_{paid:Answer}).

ask_bank(true) :- sleep(0.1).
