:- module(tickprof_goal_place,
          [ goal_place/5                % +Routine, +Outline, +Indicator, +Position, -Place
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../base/passing', [passes_goals/2]).
:- use_module(generated, [maplist_helper/3]).

/** <module> Find the line of the goal that a frame is running

The log says that a goal is the Kth of the N in its clause that have its name and arity.
The outline has candidates for those N. Most stand for exactly one goal, but some for one
or none, and a macro for any number. The line is known if every way to make up N from
them puts the Kth on the same line. If there is no way, an expansion that is not known
has been at work, and nothing is guessed.
*/

%!  goal_place(+Routine:dict, +Outline, +Indicator:compound, +Position:compound, -Place) is det.
%
%   Position is K/N, or passed(K/N) if the goals of passes_goals/2 count too. Place is as in a frame.

goal_place(Routine, outline(_, _, _, Goals), Indicator, Position, Place) :-
    findall(at(Line, Inner),
            possible_goal(Routine, Goals, Indicator, Position, goal(_, Line, _, Inner)),
            Possible),
    sort(Possible, Places),
    (   Places = [Place]
    ->  true
    ;   Places = [at(Line, _)|Others],
        forall(member(Other, Others), Other = at(Line, _))
    ->  foldl(inner_goals, Places, Inner, []),
        Place = at(Line, Inner)
    ;   Places == [],
        Goals = [goal(_, Line, _, _)|_],
        memberchk(goal(Indicator, _, _, _), Goals),
        all_on_line(Goals, Line)
    ->  Place = at(Line, [])
    ;   Place = none
    ).

inner_goals(at(_, Inner), Goals, Tail) :-
    append(Inner, Tail, Goals).

all_on_line(Goals, Line) :-
    forall(member(goal(_, Own, _, Inner), Goals), ( Own =:= Line, all_on_line(Inner, Line) )).

possible_goal(_, Goals, Indicator, passed(Position), Goal) :-
    !,
    goal_at_depth(passed, Goals, Indicator, Position, Goal).
% The order of loose goals is not known, so any of the namesakes can be the Kth.
possible_goal(_, Goals, Name/Arity, _/Count, Goal) :-
    Goals = [goal(_, _, loose, _)|_],
    !,
    include(may_become(Name/Arity), Goals, Namesakes),
    length(Namesakes, Count),
    member(Goal, Namesakes).
possible_goal(Routine, Goals, Indicator, Position, Goal) :-
    (   get_dict(origin, Routine, expanded(_))
    ->  Depth = all
    ;   member(Depth, [direct, inlined])
    ),
    goal_at_depth(Depth, Goals, Indicator, Position, Goal).

goal_at_depth(Depth, Goals, Indicator, Ordinal/Count, Goal) :-
    goal_candidates(Goals, Depth, Indicator, Candidates),
    Before is Ordinal - 1,
    After is Count - Ordinal,
    foldl(add_bounds, Candidates, 0-0, All),
    kth(Candidates, 0-0, All, Before, After, Goal).

may_become(Name/Arity, goal(Name/Written, _, _, _)) :-
    Written =< Arity.

% A candidate is Bounds-Goal. Bounds are Least-Most: how many compiled goals it stands for.
% No clause that is decoded has as many goals as a macro may make.
many(1000000).

add_bounds((Least-Most)-_, Least0-Most0, Least1-Most1) :-
    Least1 is Least0 + Least,
    Most1 is Most0 + Most.

% Goal can have that many namesakes before it and after it, counting those that it makes.
kth([Candidate|Candidates], Passed0, All, Before, After, Goal) :-
    add_bounds(Candidate, Passed0, Passed),
    (   Candidate = (_-Most)-Goal,
        Passed0 = LeastBefore-MostBefore,
        Passed = LeastUpTo-MostUpTo,
        All = LeastOfAll-MostOfAll,
        LeastBefore =< Before, Before < MostBefore + Most,
        LeastOfAll - LeastUpTo =< After, After < MostOfAll - MostUpTo + Most
    ;   kth(Candidates, Passed, All, Before, After, Goal)
    ).

% library(apply_macros) makes a helper of maplist/N for each closure, or unrolls the call.
goal_candidates(Goals, Depth, Name/Arity, Candidates) :-
    (   maplist_helper(Name, Written, Closure)
    ->  phrase(candidates(Goals, Depth, maplist/Written), Calls),
        (   include(maps(Closure), Calls, Own),
            Own \== []
        ->  true
        ;   Own = Calls
        ),
        findall((0-1)-Goal, member(_-Goal, Own), Candidates)
    ;   phrase(candidates(Goals, Depth, Name/Arity), Candidates)
    ).

maps(Closure, _-goal(_, _, _, [goal(Closure, _, _, _)|_])).

candidates([], _, _) -->
    [].
candidates([Goal|Goals], Depth, Wanted) -->
    { Goal = goal(Indicator, _, Place, Inner) },
    (   { Indicator == Wanted, Place \== expanded }
    ->  { bounds(Place, Indicator, Goals, Bounds) },
        [Bounds-Goal]
    ;   { Depth == inlined, calls_nonterminal(Goal, Wanted) }
    ->  [(0-1)-Goal]
    ;   []
    ),
    (   { opens(Depth, Indicator) }
    ->  candidates(Inner, Depth, Wanted)
    ;   []
    ),
    candidates(Goals, Depth, Wanted).

bounds(repeated, _, _, Bounds) =>
    many(Most),
    Bounds = 0-Most.
bounds(optional, _, _, Bounds) =>
    Bounds = 0-1.
bounds(_, Indicator, [goal(Indicator, _, expanded, _)|_], Bounds) =>
    Bounds = 0-1.
bounds(_, _, _, Bounds) =>
    Bounds = 1-1.

% library(apply_macros) inlines these, and the goals that opens/2 names.
calls_nonterminal(goal(Indicator, _, _, [goal(Name/Written, _, closure, _)]), Name/Arity) :-
    memberchk(Indicator, [phrase/2, phrase/3, call_dcg/3]),
    Arity =:= Written + 2.

% The goals whose arguments count as the clause's own.
opens(inlined, forall/2).
opens(inlined, once/1).
opens(inlined, ignore/1).
opens(passed, Indicator) :- passes_goals(Indicator, _).
opens(all, _).
