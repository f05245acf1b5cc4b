% Leaves its temporary names to Prolog.
main :- forall(between(1, 20, Batch), batch(Batch)).
batch(Batch) :-
    forall(between(1, 20, N), atomic_list_concat([name, Batch, N], _)).
