% The run that the golden log holds: several threads, garbage collection and erased clauses.

:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [numlist/3]).

:- dynamic passing/1.

golden_run :-
    thread_create(churn(40), Churner, [alias(churner)]),
    thread_create(litter(60), Litterer, [alias(litterer)]),
    phrase(countdown(2000000), _),
    sleep(0.7),                         % so that the samples span more than one block
    phrase(countdown(1000000), _),
    maplist(thread_join, [Churner, Litterer]).

countdown(0) --> !.
countdown(N) --> { M is N - 1 }, countdown(M).

churn(Rounds) :-
    forall(between(1, Rounds, _),
           ( assertz((passing(N) :- between(1, N, X), X < 0)),
             \+ passing(50000),
             retractall(passing(_)),
             garbage_collect_clauses
           )).

litter(Rounds) :-
    numlist(1, 50000, Kept),
    forall(between(1, Rounds, _), ( msort(Kept, _), garbage_collect )).
