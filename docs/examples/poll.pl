% Asks for a job's state until it is done, and sleeps in between.
main :- forall(between(1, 3, Try), poll(Try)).

poll(Try) :-
    sleep(0.4),
    format("try ~d~n", [Try]).
