:- module(tickprof_source_clause,
          [ term_outline/2              % +Term, -Outline
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, maplist/4]).
:- use_module(library(lists), [member/2]).

/** <module> The outline of a clause: its head, and the lines of its goals

An outline is outline(Name/Arity, Head, LastLine, Goals). Head is cut to its
arguments' principal functors, so it holds no data but small constants.

Goals are in the order of the text, each goal(Name/Arity, Line, Place, Inner).
Place is `last` for a goal that can be the clause's last call, else `early`.
Inner are the goals that its arguments would be, if they were called. Only a
built-in is known to call some arguments and not others. An inner goal that may be
called with more arguments has the place `closure` instead of `last`.
*/

%!  term_outline(+Term:compound, -Outline:compound) is semidet.
%
%   Term is as terms_at_lines/4 gives it. Fails if it is no clause.

term_outline(term(Term, Positions, Starts), outline(Name/Arity, Cut, LastLine, Goals)) :-
    phrase(clause_goals(Term, Positions, Starts, Head, Extra), Goals),
    name_arguments(Head, Name, Arguments),
    length(Arguments, Written),
    Arity is Written + Extra,
    maplist(principal_functor, Arguments, Functors),
    Cut =.. [Name|Functors],
    arg(2, Positions, End),
    offset_line(End, Starts, LastLine).

name_arguments(Term, Name, Arguments) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments)
    ;   ( atom(Term) ; Term == [] )
    ->  Name = Term,
        Arguments = []
    ).

principal_functor(Term, Cut) :-
    (   is_dict(Term)
    ->  true
    ;   compound(Term)
    ->  compound_name_arity(Term, Name, Arity),
        compound_name_arity(Cut, Name, Arity)
    ;   var(Term)
    ->  true
    ;   Cut = Term
    ).

offset_line(Offset, Starts, Line) :-
    member(Start-Line, Starts),
    Start =< Offset,
    !.

% Term is a compound with this name, and Parts are its arguments with their positions.
parts(Term, Positions, Name, Parts) :-
    compound(Term),
    bare(Positions, Bare),
    (   Bare = term_position(_, _, _, _, Each)
    ->  true
    ;   Bare = brace_term_position(_, _, Inside),
        Each = [Inside]
    ),
    compound_name_arguments(Term, Name, Arguments),
    maplist(part, Arguments, Each, Parts).

part(Term, Positions, Term-Positions).

bare(parentheses_term_position(_, _, Inside), Bare) =>
    bare(Inside, Bare).
bare(Positions, Bare) =>
    Bare = Positions.

clause_goals(Term, Positions, Starts, Head, Extra) -->
    (   { parts(Term, Positions, :, [_, Plain-Inside]) }
    ->  clause_goals(Plain, Inside, Starts, Head, Extra)
    ;   { parts(Term, Positions, Neck, [Left-LeftPositions, Body]),
          neck(Neck, Extra)
        }
    ->  (   { parts(Left, LeftPositions, ',', [Written-_, Guard]) }
        ->  (   { Neck == (-->) }
            ->  []
            ;   body(Starts, 0, early, Guard)
            )
        ;   { Written = Left }
        ),
        { unqualified(Written, Head) },
        body(Starts, Extra, last, Body)
    ;   { Head = Term, Extra = 0 }
    ).

neck(:-, 0).
neck(=>, 0).
neck(-->, 2).
neck(==>, 2).

unqualified(_:Term, Plain) => unqualified(Term, Plain).
unqualified(Term, Plain) => Plain = Term.

% Extra is the number of arguments that translation adds to a goal: 2 in a grammar rule.
body(Starts, Extra, Place, Term-Positions) -->
    (   { parts(Term, Positions, Name, Parts),
          control(Name, Parts, Extra, Place, InnerExtra, Places)
        }
    ->  foldl(placed_body(Starts, InnerExtra), Places, Parts)
    ;   { goal_indicator(Term, Extra, Indicator) }
    ->  { arg(1, Positions, From),
          offset_line(From, Starts, Line),
          phrase(inner_goals(Starts, Term, Positions), Inner)
        },
        [goal(Indicator, Line, Place, Inner)]
    ;   []
    ).

placed_body(_, _, no_goal, _) -->
    !.
placed_body(Starts, Extra, Place, Part) -->
    body(Starts, Extra, Place, Part).

control(',',  [_, _], Extra, Place, Extra, [early, Place]).
control(->,   [_, _], Extra, Place, Extra, [early, Place]).
control(*->,  [_, _], Extra, Place, Extra, [early, Place]).
control(;,    [_, _], Extra, Place, Extra, [Place, Place]).
control('|',  [_, _], Extra, Place, Extra, [Place, Place]).
control(\+,   [_],    Extra, _,     Extra, [early]).
control($,    [_],    Extra, _,     Extra, [early]).
control(:,    [_, _], Extra, Place, Extra, [no_goal, Place]).
control(@,    [_, _], Extra, Place, Extra, [Place, no_goal]).
control({},   [_],    2,     _,     0,     [early]).

goal_indicator(Term, Extra, Indicator), var(Term) =>
    (   Extra =:= 0
    ->  Indicator = call/1
    ;   Indicator = phrase/3
    ).
goal_indicator(!, _, Indicator) =>
    Indicator = !/0.
goal_indicator(Term, Extra, Indicator) =>
    \+ is_list(Term),
    Term \= [_|_],
    name_arguments(Term, Name, Arguments),
    length(Arguments, Written),
    Arity is Written + Extra,
    Indicator = Name/Arity.

inner_goals(Starts, Term, Positions) -->
    (   { parts(Term, Positions, _, Parts) }
    ->  (   { built_in_modes(Term, Modes) }
        ->  foldl(moded_goal(Starts), Modes, Parts)
        ;   foldl(inner_goal(Starts, closure), Parts)
        )
    ;   []
    ).

built_in_modes(Goal, Modes) :-
    compound_name_arity(Goal, Name, Arity),
    current_predicate(system:Name/Arity),
    functor(Head, Name, Arity),
    (   predicate_property(system:Head, meta_predicate(Declaration))
    ->  Declaration =.. [_|Modes]
    ;   length(Modes, Arity)
    ).

moded_goal(Starts, Mode, Term-Positions) -->
    (   { \+ integer(Mode), Mode \== (^), Mode \== (//) }
    ->  []
    ;   { var(Term) }
    ->  body(Starts, 0, last, Term-Positions)
    ;   { memberchk(Mode, [0, ^]) }
    ->  inner_goal(Starts, last, Term-Positions)
    ;   inner_goal(Starts, closure, Term-Positions)
    ).

inner_goal(Starts, Place, Term-Positions) -->
    (   { var(Term) }
    ->  []
    ;   { parts(Term, Positions, Name, [_, Body]),
          memberchk(Name, [>>, ^])
        }
    ->  inner_goal(Starts, Place, Body)
    ;   body(Starts, 0, Place, Term-Positions)
    ).
