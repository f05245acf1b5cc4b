:- module(tickprof_progress,
          [ with_progress/2             % +Doing, :Goal
          ]).

/** <module> Tell a terminal what is taking so long
*/

:- meta_predicate with_progress(+, 0).

quiet_seconds(2).

%!  with_progress(+Doing:text, :Goal) is semidet.
%
%   Run Goal once. It must not write to the terminal, but for warnings.

with_progress(Doing, Goal) :-
    (   stream_property(user_error, tty(true))
    ->  setup_call_cleanup(thread_create(tell_until_done(Doing, ""), Teller),
                           once(Goal),
                           ( thread_send_message(Teller, done), thread_join(Teller) ))
    ;   once(Goal)
    ).

tell_until_done(Doing, Erase) :-
    thread_self(Me),
    statistics(process_epoch, Start),
    get_time(Now),
    Seconds is floor(Now - Start),
    quiet_seconds(Quiet),
    (   thread_get_message(Me, done, [timeout(0.2)])
    ->  format(user_error, "~s", [Erase])
    ;   Seconds >= Quiet
    ->  format(user_error, "tickprof: ~w (~d s)\r", [Doing, Seconds]),
        tell_until_done(Doing, "\e[K")
    ;   tell_until_done(Doing, Erase)
    ).
