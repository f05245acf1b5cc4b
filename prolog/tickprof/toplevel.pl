:- module(tickprof_toplevel,
          [ watch_query/0
          ]).
:- use_module(recording, [abandon_run/0]).

/** <module> Notice a toplevel query that gives up on its run

The toplevel has no hook for the end of a query, but it prints a message for
each way in which one can end.
*/

:- thread_local
    watched/1.                          % BreakLevel

%!  watch_query is det.
%
%   If a toplevel query is running, and it fails, throws or is aborted before
%   its first answer, then abandon the run.

watch_query :-
    (   current_prolog_flag(break_level, Level),
        \+ watched(Level)
    ->  assertz(watched(Level))
    ;   true
    ).

:- multifile user:message_hook/3.
:- dynamic user:message_hook/3.

user:message_hook(Message, _, _) :-
    watched(Level),
    current_prolog_flag(break_level, Level),
    query_outcome(Message, Outcome),
    retract(watched(Level)),
    Outcome == abandoned,
    abandon_run,
    print_message(warning, tickprof(abandoned)),
    fail.

query_outcome(query(Result), Outcome) :-
    (   Result == no
    ->  Outcome = abandoned
    ;   compound(Result),
        compound_name_arity(Result, Name, _),
        memberchk(Name, [yes, more])
    ->  Outcome = answered
    ).
query_outcome(unhandled_exception(_), abandoned).
query_outcome('$aborted', abandoned).
query_outcome(unwind(abort), abandoned).
query_outcome(abort(normal), abandoned).
% Another hook has hidden the end of the last query, so how it went is not known.
query_outcome(toplevel_goal(_, _), answered).
