% 64 threads, of which two compute and 62 wait for a message that never comes.
:- initialization(forall(between(1, 62, _),
                         thread_create(thread_get_message(_), _, [detached(true)]))).
:- initialization(thread_create(serve, _, [alias(partner), detached(true)])).

main :- in_two_threads(15000000).

in_two_threads(Steps) :-
    thread_send_message(partner, Steps), countdown(Steps), thread_get_message(done).

serve :- thread_get_message(Steps), countdown(Steps), thread_send_message(main, done), serve.

countdown(0) :- !.
countdown(Steps) :- Fewer is Steps - 1, countdown(Fewer).
