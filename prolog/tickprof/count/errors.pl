:- module(tickprof_count_errors,
          [ restore_names_in_errors/0
          ]).
:- use_module('../base/inner', [inner_indicator/2]).

/** <module> Keep the names of inner predicates out of error terms and warnings
*/

:- if(current_prolog_flag(version_data, swi(9, 0, _, _))).
:- multifile user:prolog_exception_hook/4.
:- dynamic user:prolog_exception_hook/4.
hook(user:prolog_exception_hook(Error, Restored, _, _), Error, Restored).
:- else.
:- multifile prolog:prolog_exception_hook/5.
:- dynamic prolog:prolog_exception_hook/5.
hook(prolog:prolog_exception_hook(Error, Restored, _, _, _), Error, Restored).
:- endif.

:- multifile user:message_hook/3.

% The wrapper has had the same warning, under the right name.
user:message_hook(redefined_procedure(_, Indicator), warning, _) :-
    indicator(Indicator, Restored),
    Restored \== Indicator.

%!  restore_names_in_errors is det.
%
%   Install the hook. Until then it does not slow any exception down.

restore_names_in_errors :-
    hook(Head, Error, Restored),
    asserta((Head :- tickprof_count_errors:restored(Error, Restored))).

:- public restored/2.

restored(Error, error(Formal, Context)) :-
    subsumes_term(error(_, _), Error),
    Error = error(Formal0, Context0),
    formal(Formal0, Formal),
    context(Context0, Context),
    Formal-Context \== Formal0-Context0.

formal(existence_error(matching_rule, Goal0), Formal) =>
    goal(Goal0, Goal),
    Formal = existence_error(matching_rule, Goal).
formal(determinism_error(Culprit0, Declared, Observed, Where), Formal) =>
    indicator(Culprit0, Culprit),
    Formal = determinism_error(Culprit, Declared, Observed, Where).
formal(Formal0, Formal) =>
    Formal = Formal0.

context(context(Culprit0, Message), Context) =>
    indicator(Culprit0, Culprit),
    Context = context(Culprit, Message).
context(Context0, Context) =>
    Context = Context0.

indicator(Module:Inner, Indicator) =>
    indicator(Inner, Plain),
    Indicator = Module:Plain.
indicator(Inner, Indicator), ground(Inner), inner_indicator(Inner, Outer) =>
    Indicator = Outer.
indicator(Other, Indicator) =>
    Indicator = Other.

goal(Module:Inner, Goal) =>
    goal(Inner, Plain),
    Goal = Module:Plain.
goal(Inner, Goal), callable(Inner), functor(Inner, InnerName, InnerArity, _),
        inner_indicator(InnerName/InnerArity, Name/Arity) =>
    functor(Goal, Name, Arity),
    share_arguments(Arity, Inner, Goal).
goal(Other, Goal) =>
    Goal = Other.

share_arguments(0, _, _) :-
    !.
share_arguments(Position, From, To) :-
    arg(Position, From, Argument),
    arg(Position, To, Argument),
    Before is Position - 1,
    share_arguments(Before, From, To).
