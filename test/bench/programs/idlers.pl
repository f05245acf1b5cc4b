% 64 threads, of which two compute and 62 wait for a message that never comes.
:- initialization(forall(between(1, 62, _),
                         thread_create(thread_get_message(_), _, [detached(true)]))).

main :- in_two_threads(15000000).

in_two_threads(Steps) :- thread_create(countdown(Steps), Other), countdown(Steps), thread_join(Other).

countdown(0) :- !.
countdown(Steps) :- Fewer is Steps - 1, countdown(Fewer).
