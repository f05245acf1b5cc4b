:- module(tickprof_intercept,
          [ intercept/4                 % +Goal, -Context, -Original, +Body
          ]).

/** <module> Wrap built-in predicates that depend on the caller's module
*/

%!  intercept(+Goal:compound, -Context:atom, -Original:callable, +Body:callable) is det.
%
%   Calls of the qualified Goal run Body, in which Context is the caller's module
%   and Original the call itself. Each goal in Body needs a qualifier of its own:
%   wrap_predicate/4 would qualify the whole, which loses the context on 9.2.

intercept(Goal, Context, Original, Body) :-
    '$wrap_predicate'(Goal, tickprof, _, Original, ( context_module(Context), Body )).
