:- module(tickprof_counted_goals,
          [ counted_goals/2,            % +Profile, -Goals
            placed_goals/2              % +Clauses, -Goals
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module('../profile/goal_counts', [profile_goal_counts/2]).
:- autoload('../source/outlines', [is_outline_of/2, outlines_at/4, read_outlines/3]).
:- autoload(goal_place, [goal_place/5]).

/** <module> Counted goals, with their lines

A goal is a dict with the `name`, `kind`, `predicate`, `clause`, `file` and `source` of its clause,
whose first line is `clause_line`. Its own are `goal` (its name and arity, as text), `callee` (as a
term), `number`, `fork`, `calls`, `successes` and `line`. That is the clause's, unless `placed` is
`line`.
*/

%!  counted_goals(+Profile, -Goals:list(dict)) is det.
%
%   Goals are in the order of their clauses, and then of the text.

counted_goals(Profile, Goals) :-
    profile_goal_counts(Profile, Clauses),
    placed_goals(Clauses, Goals).

%!  placed_goals(+Clauses:list(pair), -Goals:list(dict)) is det.
%
%   Clauses are as profile_goal_counts/2 gives them.

placed_goals([], []) :-
    !.
placed_goals(Clauses, Goals) :-
    maplist(clause_start, Clauses, Starts),
    read_outlines(Starts, Outlines, _),
    foldl(clause_goals(Outlines), Clauses, Goals, []).

clause_start(Count-_, Count.source-Count.line).

clause_goals(Outlines, Count-Counted, Goals, Tail) :-
    _{name:Name, predicate:Predicate, clause:Clause, file:File, source:Source, line:Line} :< Count,
    outlines_at(Outlines, Source, Line, Candidates),
    Predicate = _:Indicator,
    include(is_outline_of(Indicator), Candidates, Own),
    Shared = row{ name:Name, kind:code, predicate:Predicate, clause:Clause, file:File,
                  source:Source, clause_line:Line
                },
    foldl(placed_goal(Shared, Own), Counted, 1-Goals, _-Tail).

placed_goal(Shared, Outlines, goal(Callee-Position, Fork, Calls, Successes),
            Number-[Goal|Goals], Next-Goals) :-
    (   goal_line(Outlines, Shared.clause_line, Callee, Position, Line)
    ->  Placed = line
    ;   Placed = clause, Line = Shared.clause_line
    ),
    Callee = Name/Arity,
    format(string(Text), "~q/~d", [Name, Arity]),
    Goal = Shared.put(_{ goal:Text, callee:Callee, number:Number, fork:Fork, calls:Calls,
                         successes:Successes, line:Line, placed:Placed
                       }),
    Next is Number + 1.

goal_line([outline(_, _, Line, _)|_], Line, _, _, Line) :-
    !.
goal_line([Outline], _, Callee, Position, Line) :-
    goal_place(routine{}, Outline, Callee, Position, at(Line, _)).
