% Follows a page's redirects in a thread. It never ends, because they go round in a circle.
main :-
    thread_create(check(home), _, [alias(checker)]),
    thread_get_message(found(Page)),
    print(Page), nl.

check(Page) :-
    format("Checking ~w~n", [Page]),
    flush_output,
    final_page(Page, Final),
    thread_send_message(main, found(Final)).

final_page(Page, Final) :-
    (   redirect(Page, Next)
    ->  final_page(Next, Final)
    ;   Final = Page
    ).

redirect(home, start).
redirect(start, welcome).
redirect(welcome, home).
