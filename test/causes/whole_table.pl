% innocent
% Failure-driven loops that want every clause they try: of the table, of a bucket, and of a functor.
:- dynamic staff/3.
:- forall(between(1, 20000, I), ( Floor is I mod 4, assertz(staff(id(I), Floor, x)) )).
main :- staff(_, _, _), fail.
main :- staff(_, 2, _), fail.
main :- staff(id(_), _, x), fail.
main :- clause(staff(id(_), _, x), _), fail.
main.
