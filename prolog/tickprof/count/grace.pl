:- module(tickprof_grace,
          [ other_threads/1,            % -Threads
            await_next_calls/2          % +Threads, -Busy
          ]).

/** <module> Let other threads finish choosing a clause before its predicate changes

A call that has begun does not see later clauses, and an index that it builds lacks the erased ones.
It may also be running the predicate's supervisor, which a collection of clauses frees.

No library is used here, since the predicate may be of one.
*/

%!  other_threads(-Threads:list) is det.

other_threads(Threads) :-
    thread_self(Self),
    findall(Thread,
            ( thread_property(Thread, status(running)), Thread \== Self, Thread \== gc ),
            Threads).

%!  await_next_calls(+Threads:list, -Busy:list) is det.
%
%   Wait until Threads have gone on to other calls, as those in Busy have. The rest are taken to be
%   inside a foreign predicate: a signal would make sure, but would end their waits.

await_next_calls(Threads, Busy) :-
    findall(Thread-Count, ( element(Thread, Threads), inferences(Thread, Count) ), Marks),
    ignore(( between(1, 20, _),         % ms: several turns on a crowded core
             ( forall(element(Mark, Marks), has_gone_on(Mark)) -> true ; sleep(0.001), fail )
           )),
    findall(Thread, ( element(Thread-Count, Marks), has_gone_on(Thread-Count) ), Busy).

% Prolog counts a call before it chooses a clause.
has_gone_on(Thread-Before) :-
    ( inferences(Thread, Count) -> Count > Before + 1 ; true ).

% Fails if Thread has ended.
inferences(Thread, Count) :-
    catch(thread_statistics(Thread, inferences, Count), error(_, _), fail).

element(Element, [First|Rest]) :-
    ( Element = First ; element(Element, Rest) ).
