:- module(tickprof_threads,
          [ system_threads/2            % +Threads, -Tids
          ]).
:- use_module(library(error), [existence_error/2]).

/** <module> The kernel's ids of Prolog threads
*/

%!  system_threads(+Threads, -Tids:list(integer)) is det.
%
%   Threads is a list, or `all`, which gives no ids.

system_threads(all, []).
system_threads([], []).
system_threads([Thread|Threads], [Tid|Tids]) :-
    (   system_thread(Thread, 5000, Tid)
    ->  system_threads(Threads, Tids)
    ;   existence_error(thread, Thread)
    ).

% A thread that was just created has no id until it first runs.
system_thread(Thread, Tries, Tid) :-
    is_thread(Thread),
    (   thread_property(Thread, system_thread_id(Tid))
    ->  true
    ;   Tries > 0,
        thread_property(Thread, status(running)),
        sleep(0.001),
        Left is Tries - 1,
        system_thread(Thread, Left, Tid)
    ).
