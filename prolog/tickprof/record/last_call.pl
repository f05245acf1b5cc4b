:- module(tickprof_last_call,
          [ suspend_last_call/0,
            restore_last_call/0
          ]).
:- use_module('../base/private', [internal_goal/2, known_predicate/1]).
:- autoload(library(prolog_wrap), [wrap_predicate/4]).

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
        wrap_toplevel,
        wrap_notrace,
        set_prolog_flag(last_call_optimisation, false)
    ;   true
    ).

% The toplevel sets the flag `debug` before each query, which turns last calls on again.
wrap_toplevel :-
    (   internal_goal(restore_debug_flag, Goal),
        known_predicate(Goal)
    ->  wrap_predicate(Goal, tickprof, Restore, ( Restore, tickprof_last_call:keep_suspended ))
    ;   true
    ).

% On SWI-Prolog 9.0, notrace/1 turns last calls on again, and every load and message calls it.
wrap_notrace :-
    set_prolog_flag(last_call_optimisation, false),
    notrace(true),
    (   current_prolog_flag(last_call_optimisation, true)
    ->  wrap_predicate(system:notrace(_), tickprof, Untraced,
                       ( context_module(Module), tickprof_last_call:keeping_flag(@(Untraced, Module)) ))
    ;   true
    ).

:- public keep_suspended/0, keeping_flag/1.

keeping_flag(Goal) :-
    (   current_prolog_flag(last_call_optimisation, false),
        suspended_in(_)
    ->  call_cleanup(Goal, set_prolog_flag(last_call_optimisation, false))
    ;   call(Goal)
    ).

keep_suspended :-
    (   thread_self(Me),
        suspended_in(Me)
    ->  set_prolog_flag(last_call_optimisation, false)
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
