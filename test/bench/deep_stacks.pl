:- module(deep_stacks, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(tickprof)).

/** <module> What a deep recursion keeps of its callers, and how long it is stopped
*/

:- public kept/1, very_deep/1.

%!  kept(+Shape) is det.
%
%   Print the share of a recursion's time in which its outermost caller is on the stack.

kept(Shape) :-
    recorded(forall(between(1, 5, _), outermost(Shape, 700 000))),
    seconds([], Shape, All),
    seconds([focus(deep_stacks:outermost/2)], Shape, Kept),
    Percent is 100 * Kept / All,
    format("Outermost caller kept under 700,000 frames, ~w: ~1f%~n", [Shape, Percent]).

very_deep(Shape) :-
    set_prolog_flag(stack_limit, 4 000 000 000),
    recorded(outermost(Shape, 8 000 000)).

recorded(Goal) :-
    profinit,
    profon,
    once(Goal),
    profend.

seconds(Options, Name, Seconds) :-
    prof_rows(latest, Options, Rows),
    aggregate_all(sum(Total),
                  ( member(Row, Rows), _{predicate:(_:Name/1), total:Total} :< Row ),
                  Seconds).

outermost(Shape, Depth) :- call(Shape, Depth), done.

regular(0) :- !.
regular(N) :- M is N - 1, regular(M), done.

% Frames of two sizes, in no order.
irregular(0) :- !.
irregular(N) :- random(2) =:= 0, !, M is N - 1, irregular(M), done.
irregular(N) :- L is N + 1, M is L - 2, irregular(M), done.

with_choices(N) :- N > 0, M is N - 1, with_choices(M), done.
with_choices(0).

done.
