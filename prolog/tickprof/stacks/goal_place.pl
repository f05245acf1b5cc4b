:- module(tickprof_goal_place,
          [ goal_place/5                % +Routine, +Outline, +Indicator, +Position, -Place
          ]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(generated, [generated/2]).

/** <module> Find the line of the goal that a frame is running

The log says that a goal is the Kth of the N in its clause that have its name
and arity. If the text has N such goals too, the Kth is the one. If not,
expansion has been at work, and nothing is guessed.
*/

%!  goal_place(+Routine:dict, +Outline, +Indicator:compound, +Position:compound, -Place) is det.
%
%   Position is K/N. Place is as in a frame.

goal_place(Routine, outline(_, _, _, Goals), Indicator, Ordinal/Occurrences, Place) :-
    (   written_as(Indicator, Pattern),
        (   get_dict(origin, Routine, expanded(_))
        ->  Depth = all
        ;   member(Depth, [direct, inlined])
        ),
        phrase(matches(Goals, Depth, Pattern), Matches),
        length(Matches, Occurrences),
        nth1(Ordinal, Matches, goal(_, Line, _, Inner))
    ->  Place = at(Line, Inner)
    ;   Place = none
    ).

written_as(Name/Arity, Pattern) :-
    (   generated(any:Name/Arity, expanded(maplist))
    ->  sub_atom(Name, 14, 1, _, Digit),
        atom_number(Digit, Written),
        Pattern = maplist/Written
    ;   Pattern = Name/Arity
    ).

matches([], _, _) -->
    [].
matches([Goal|Goals], Depth, Pattern) -->
    { Goal = goal(Indicator, _, _, Inner) },
    (   { Indicator == Pattern }
    ->  [Goal]
    ;   []
    ),
    (   { opens(Depth, Indicator) }
    ->  matches(Inner, Depth, Pattern)
    ;   []
    ),
    matches(Goals, Depth, Pattern).

% The goals whose arguments count as the clause's own. library(apply_macros) inlines these.
opens(inlined, forall/2).
opens(inlined, once/1).
opens(inlined, ignore/1).
opens(all, _).
