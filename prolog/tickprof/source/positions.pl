:- module(tickprof_source_positions,
          [ parts/4,                    % +Term, +Positions, ?Name, -Parts
            bare/2,                     % +Positions, -Bare
            start_line/3,               % +Positions, +Starts, -Line
            functor_line/3,             % +Positions, +Starts, -Line
            end_line/3,                 % +Positions, +Starts, -Line
            name_arguments/3            % +Term, -Name, -Arguments
          ]).
:- use_module(library(apply), [maplist/4]).
:- use_module(library(lists), [member/2]).

/** <module> Take a term apart together with its subterm positions

A part is Term-Positions. Starts lists Offset-Line, from a term's last line back to its first.
*/

%!  parts(+Term, +Positions, ?Name:atom, -Parts:list(pair)) is semidet.
%
%   Term is a compound with this name, and no list or dict. Parts are its arguments.

parts(Term, Positions, Name, Parts) :-
    compound(Term),
    compound_name_arguments(Term, Name, Arguments),
    bare(Positions, Bare),
    (   Bare = term_position(_, _, _, _, Each)
    ->  true
    ;   Bare = brace_term_position(_, _, Inside),
        Each = [Inside]
    ),
    maplist(part, Arguments, Each, Parts).

part(Term, Positions, Term-Positions).

%!  bare(+Positions, -Bare) is det.
%
%   Bare are the positions inside any parentheses.

bare(parentheses_term_position(_, _, Inside), Bare) =>
    bare(Inside, Bare).
bare(Positions, Bare) =>
    Bare = Positions.

%!  start_line(+Positions, +Starts:list(pair), -Line:integer) is det.
%!  functor_line(+Positions, +Starts:list(pair), -Line:integer) is semidet.
%!  end_line(+Positions, +Starts:list(pair), -Line:integer) is det.

start_line(Positions, Starts, Line) :-
    arg(1, Positions, Offset),
    offset_line(Offset, Starts, Line).

functor_line(Positions, Starts, Line) :-
    bare(Positions, term_position(_, _, Offset, _, _)),
    offset_line(Offset, Starts, Line).

end_line(Positions, Starts, Line) :-
    arg(2, Positions, Offset),
    offset_line(Offset, Starts, Line).

offset_line(Offset, Starts, Line) :-
    member(Start-Line, Starts),
    Start =< Offset,
    !.

%!  name_arguments(+Term, -Name, -Arguments:list) is semidet.
%
%   Fails if Term cannot be a head or a goal.

name_arguments(Term, Name, Arguments) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments)
    ;   ( atom(Term) ; Term == [] )
    ->  Name = Term,
        Arguments = []
    ).
