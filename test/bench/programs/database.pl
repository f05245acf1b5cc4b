% Assert and retract: transfers between accounts, which keep clause collection busy.
:- dynamic balance/2.

main :- transfers(150 000).

transfers(Count) :-
    forall(between(0, 999, Account), assertz(balance(Account, 100))),
    forall(between(1, Count, Step), transfer(Step)),
    retractall(balance(_, _)).

transfer(Step) :-
    From is Step mod 1000,
    To is Step*31 mod 997,
    adjust(From, -1),
    adjust(To, 1).

adjust(Account, Change) :-
    once(retract(balance(Account, Old))),
    New is Old+Change,
    assertz(balance(Account, New)).
