% Frees its temporary names after every batch.
main :- forall(between(1, 20, Batch), batch(Batch)).
batch(Batch) :-
    forall(between(1, 20, N), atomic_list_concat([name, Batch, N], _)),
    garbage_collect_atoms.              % cause: collection
