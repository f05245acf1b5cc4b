:- module(tickprof_toplevel,
          [ watch_query/0
          ]).
:- use_module('../base/private', [internal_goal/2, known_predicate/1]).
:- use_module(recording, [abandon_run/0]).
:- autoload(library(prolog_wrap), [wrap_predicate/4]).

/** <module> Notice a toplevel query that gives up on its run

A query has given up if the toplevel reads the next one without having written
an answer. There is no hook for either step, so both are wrapped. Messages
would not do: an uncaught error is printed just like one that a program caught.
*/

:- thread_local
    unanswered/1.                       % BreakLevel
:- dynamic wrapped/0.
:- volatile wrapped/0.

%!  watch_query is det.
%
%   If a toplevel query is running, and it fails, throws or is aborted before
%   its first answer, then abandon the run.

watch_query :-
    (   current_prolog_flag(break_level, Level),
        \+ unanswered(Level),
        with_mutex(tickprof, wrap_toplevel)
    ->  assertz(unanswered(Level))
    ;   true
    ).

% Fails on a toplevel that is built differently, whose queries then go unwatched.
wrap_toplevel :-
    wrapped,
    !.
wrap_toplevel :-
    internal_goal(write_answer, Writing),
    internal_goal(read_query, Reading),
    known_predicate(Writing),
    known_predicate(Reading),
    wrap_predicate(Writing, tickprof, Write, ( tickprof_toplevel:before_answer, Write )),
    wrap_predicate(Reading, tickprof, Read, ( tickprof_toplevel:before_prompt, Read )),
    assertz(wrapped).

:- public before_answer/0, before_prompt/0.

before_answer :-
    ignore(end_watch).

before_prompt :-
    (   end_watch,
        abandon_run
    ->  print_message(warning, tickprof(abandoned))
    ;   true
    ).

end_watch :-
    current_prolog_flag(break_level, Level),
    retract(unanswered(Level)).
