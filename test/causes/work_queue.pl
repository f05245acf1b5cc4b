% innocent
% Takes the first fact each time, and then clears the rest at once.
:- dynamic job/2.
main :-
    forall(between(1, 4000, I), assertz(job(task(I), open))),
    forall(between(1, 1000, _), once(retract(job(task(_), open)))),
    retractall(job(task(_), open)).
