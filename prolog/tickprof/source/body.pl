:- module(tickprof_source_body,
          [ body_context/4,             % +Term, +Starts, +Movable, -Context
            body//4,                    % +Context, +Extra, +Place, +Part
            movable_unifications/4      % +Head, +Extra, +Part, -Positions
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(dict_calls, [dict_calls//3, is_dict_call/1]).
:- use_module(positions, [end_line/3, name_arguments/3, parts/4, start_line/3]).

/** <module> The goals that a clause's body is compiled to, with their lines

This follows what SWI-Prolog itself does to a body: it translates grammar rules, expands
dict calls, and drops some unifications. clause.pl describes the goals.
*/

%!  body_context(+Term, +Starts:list(pair), +Movable:list, -Context:dict) is det.
%
%   Context is that of the body of the clause Term. Movable are as movable_unifications/4
%   gives them. `condition` says whether the present point is in one, and `dict_calls`
%   whether those are goals there.

body_context(Term, Starts, Movable, Context) :-
    term_singletons(Term, Singletons),
    Context = context{ starts:Starts, singletons:Singletons, movable:Movable, condition:false,
                       dict_calls:true
                     }.

%!  movable_unifications(+Head, +Extra:integer, +Part:pair, -Positions:list) is det.
%
%   Positions are those of the unifications that start the body Part and give an argument
%   a value. The compiler moves them into the head, unless the predicate is dynamic or the
%   flag `optimise_unify` is off.

movable_unifications(Head, Extra, Part, Positions) :-
    (   name_arguments(Head, _, Arguments)
    ->  leading([Extra-Part], Arguments, Extra, Positions)
    ;   Positions = []
    ).

% Hidden is 2 until a grammar rule's input, which is an argument too, has been used.
leading([Extra-(Term-Positions)|Rest], Arguments, Hidden, Movable) =>
    (   parts(Term, Positions, ',', [First, Second])
    ->  leading([Extra-First, Extra-Second|Rest], Arguments, Hidden, Movable)
    ;   Extra =:= 2, parts(Term, Positions, {}, [Inside])
    ->  leading([0-Inside|Rest], Arguments, 0, Movable)
    ;   ( Extra =:= 2 -> is_terminals(Term) ; subsumes_term(_ = _, Term) ; Term == true )
    ->  (   ( Extra =:= 2 -> Hidden =:= 2, Term \== [] ; binds_argument(Term, Arguments) )
        ->  Movable = [Positions|More]
        ;   Movable = More
        ),
        leading(Rest, Arguments, 0, More)
    ;   Movable = []
    ).
leading([], _, _, Movable) =>
    Movable = [].

binds_argument(Left = Right, Arguments) :-
    member(Variable-Value, [Left-Right, Right-Left]),
    var(Variable),
    nonvar(Value),
    \+ is_dict_call(Value),
    is_among(Variable, Arguments).

is_among(Term, Terms) :-
    member(Other, Terms),
    Other == Term,
    !.

is_terminals(Term) :-
    ( is_list(Term) ; string(Term) ),
    !.

%!  body(+Context:dict, +Extra:integer, +Place:atom, +Part:pair)// is det.
%
%   The goals of Part. Extra is the number of arguments that translation adds to each:
%   2 in a grammar rule.

body(Context, Extra, Place, Term-Positions) -->
    (   { parts(Term, Positions, Name, Parts),
          control(Name, Parts, Extra, Place, InnerExtra, Places)
        }
    ->  foldl(placed_body(Context, InnerExtra), Places, Parts)
    ;   goal(Context, Extra, Place, Term-Positions)
    ),
    (   { Extra =:= 2, passes_input_on(Term) }
    ->  { end_line(Positions, Context.starts, Line) },
        [goal((=)/2, Line, early, [])]
    ;   []
    ).

% After these, a grammar rule unifies the rest of its input with the input.
passes_input_on(Term) :-
    nonvar(Term),
    ( Term = ! ; Term = {_} ; Term = (\+ _) ),
    !.

placed_body(_, _, no_goal, _) -->
    !.
placed_body(Context, Extra, condition, Part) -->
    !,
    body(Context.put(condition, true), Extra, early, Part).
placed_body(Context, Extra, Place, Part) -->
    body(Context, Extra, Place, Part).

% A cut in a condition is local to it, and only newer logs count it as a goal.
control(',',  [_, _], Extra, Place, Extra, [early, Place]).
control(->,   [_, _], Extra, Place, Extra, [condition, Place]).
control(*->,  [_, _], Extra, Place, Extra, [condition, Place]).
control(;,    [_, _], Extra, Place, Extra, [Place, Place]).
control('|',  [_, _], Extra, Place, Extra, [Place, Place]).
control(\+,   [_],    Extra, _,     Extra, [condition]).
control($,    [_],    Extra, _,     Extra, [condition]).
control(:,    [Module-_, _], Extra, Place, Extra, [no_goal, Place]) :- nonvar(Module).
control(@,    [_, _], Extra, Place, Extra, [Place, no_goal]).
control({},   [_],    2,     _,     0,     [early]).

goal(Context, Extra, Place0, Term-Positions) -->
    (   { goal_indicator(Term, Extra, Context, Indicator) }
    ->  { start_line(Positions, Context.starts, Line),
          (   ( memberchk(Positions, Context.movable) ; Term == !, Context.condition == true )
          ->  Place = optional
          ;   Extra =:= 2, is_terminals(Term)
          ->  Place = early
          ;   Place = Place0
          )
        },
        arguments(Context, Term-Positions, Inner),
        [goal(Indicator, Line, Place, Inner)]
    ;   []
    ).

goal_indicator(Term, Extra, _, Indicator), ( var(Term) ; is_dict_call(Term) ) =>
    (   Extra =:= 0
    ->  Indicator = call/1
    ;   Indicator = phrase/3
    ).
goal_indicator(_:_, _, _, Indicator) =>
    Indicator = call/1.
goal_indicator(!, _, _, Indicator) =>
    Indicator = !/0.
goal_indicator(Term, 2, _, Indicator), is_terminals(Term) =>
    Indicator = (=)/2.
goal_indicator([_|_], Extra, _, Indicator) =>
    Extra =:= 2,
    Indicator = '$append'/3.
goal_indicator(Left = Right, 0, Context, Indicator), cannot_fail(Left, Right, Context) =>
    Indicator = true/0.
goal_indicator(Term, Extra, _, Indicator) =>
    Term \== [],
    \+ is_dict(Term),
    name_arguments(Term, Name, Arguments),
    length(Arguments, Written),
    Arity is Written + Extra,
    Indicator = Name/Arity.

cannot_fail(Left, Right, Context) :-
    (   var(Left), Left == Right
    ;   member(Side, [Left, Right]), var(Side), is_among(Side, Context.singletons)
    ).

% The dict calls that run before the goal. Inner are the goals in its arguments.
arguments(Context, Term-Positions, Inner) -->
    (   { \+ is_dict_call(Term), parts(Term, Positions, Name, Parts) }
    ->  { argument_modes(Name, Parts, Modes),
          foldl(argument_goals(Context), Modes, Parts, Inner, [])
        },
        foldl(argument_calls(Context), Modes, Parts)
    ;   { Inner = [] },
        argument_calls(Context, ?, Term-Positions)
    ).

% Modes are as in meta_predicate/1, or `unknown`.
argument_modes(Name, Parts, Modes) :-
    length(Parts, Arity),
    length(Modes, Arity),
    (   current_predicate(system:Name/Arity)
    ->  functor(Head, Name, Arity),
        (   predicate_property(system:Head, meta_predicate(Declaration))
        ->  Declaration =.. [_|Modes]
        ;   maplist(=(?), Modes)
        )
    ;   maplist(=(unknown), Modes)
    ).

% A dict call in an argument that is a goal runs inside that goal.
argument_calls(Context, Mode, Term-Positions) -->
    (   { Context.dict_calls == false ; Mode == 0 ; Mode == (^) }
    ->  []
    ;   { Mode == unknown, \+ is_dict_call(Term), Term \= [_|_], \+ is_dict(Term) }
    ->  dict_calls(Context.starts, optional, Term-Positions)
    ;   dict_calls(Context.starts, early, Term-Positions)
    ).

argument_goals(Context, Mode, Term-Positions) -->
    (   { Mode == unknown }
    ->  inner_goals(Context.put(dict_calls, false), closure, Term-Positions)
    ;   { \+ integer(Mode), Mode \== (^), Mode \== (//) }
    ->  []
    ;   { var(Term) }
    ->  body(Context, 0, last, Term-Positions)
    ;   { memberchk(Mode, [0, ^]) }
    ->  inner_goals(Context, last, Term-Positions)
    ;   inner_goals(Context.put(dict_calls, false), closure, Term-Positions)
    ).

inner_goals(Context, Place, Term-Positions) -->
    (   { var(Term) ; Place == closure, is_dict_call(Term) }
    ->  []
    ;   { parts(Term, Positions, Name, [_, Body]),
          memberchk(Name, [>>, ^])
        }
    ->  inner_goals(Context, Place, Body)
    ;   body(Context, 0, Place, Term-Positions)
    ).
