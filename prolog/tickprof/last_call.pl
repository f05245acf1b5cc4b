:- module(tickprof_last_call,
          [ suspend_last_call/0,
            restore_last_call/0
          ]).

/** <module> Turn last-call optimisation off for the length of a run

The flag belongs to a thread, so only that thread can set it back.
*/

:- dynamic suspended_in/1.              % Thread
:- volatile suspended_in/1.

%!  suspend_last_call is det.

suspend_last_call :-
    (   current_prolog_flag(last_call_optimisation, true)
    ->  thread_self(Me),
        assertz(suspended_in(Me)),
        set_prolog_flag(last_call_optimisation, false)
    ;   true
    ).

%!  restore_last_call is det.

restore_last_call :-
    (   retract(suspended_in(Thread))
    ->  restore_in(Thread)
    ;   true
    ).

restore_in(Thread) :-
    thread_self(Thread),
    !,
    set_prolog_flag(last_call_optimisation, true).
restore_in(Thread) :-
    catch(thread_signal(Thread, set_prolog_flag(last_call_optimisation, true)),
          error(existence_error(_, _), _),
          true).
