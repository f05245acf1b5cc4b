% Tidies up after every record.
main :- numlist(1, 50000, Records), handle(40, Records).
handle(0, Records) :- !, length(Records, _).
handle(N, Records) :-
    memberchk(N, Records),
    garbage_collect,                    % cause: collection
    succ(M, N),
    handle(M, Records).
