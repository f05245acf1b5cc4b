% What the hosts in host.py and Host.java call.

% Computes until the thread has used that much CPU time.
work(Seconds) :-
    statistics(cputime, Start),
    End is Start + Seconds,
    work_until(End).

work_until(End) :-
    count_down(2000),
    statistics(cputime, Now),
    (   Now < End
    ->  work_until(End)
    ;   true
    ).

count_down(0) :- !.
count_down(N) :-
    M is N - 1,
    count_down(M).
