:- module(overflowing,
          [ overflow_for/1              % +Seconds
          ]).

/** <module> A program that overflows its C stack again and again, and recovers each time
*/

%!  overflow_for(+Seconds:number) is semidet.
%
%   Seconds is CPU time. Fails unless each attempt ends in a resource error.

overflow_for(Seconds) :-
    thread_create(write_too_deep(Seconds), Thread, [c_stack(150000)]),
    thread_join(Thread, true).

write_too_deep(Seconds) :-
    nested(5000, Term),
    open_null_stream(Out),
    repeat,
    (   catch(( write(Out, Term), fail ), error(resource_error(_), _), true)
    ->  statistics(cputime, Used),
        Used >= Seconds,
        !
    ;   !,
        fail
    ).

nested(0, leaf) :-
    !.
nested(Depth, f(Inner, x)) :-
    Less is Depth - 1,
    nested(Less, Inner).
