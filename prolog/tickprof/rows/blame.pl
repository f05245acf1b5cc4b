:- module(tickprof_blame,
          [ blamed_lines/4              % +View, +Options, +Whole, -Rows
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(ordsets), [ord_memberchk/2]).
:- use_module('../stacks/frame', [frame_routine/2]).
:- use_module(views, [first_rows/3, profile_rows/3]).

/** <module> The user's lines behind a report whose hot rows are all libraries and built-ins
*/

%!  blamed_lines(+View:dict, +Options:list, +Whole:number, -Rows:list(dict)) is semidet.
%
%   Rows are the user's hot rows of by(line). View has rows of predicates, which add up to
%   Whole. Fails, before any source is read, if a hot one is the user's or if the user has none.

blamed_lines(View, Options, Whole, Rows) :-
    include(is_predicate, View.rows, Predicates),
    hot_rows(Predicates, Whole, Hot),
    \+ ( user_predicate(View.nodes, Own), member(Row, Hot), get_dict(predicate, Row, Own) ),
    findall(Own, user_predicate(View.nodes, Own), Found),
    sort(Found, Users),
    Users \== [],
    profile_rows(View.profile, [by(line), hide(libraries), sort(self), top(inf)|Options], Lines),
    include(is_line_of(Users), Lines, OwnLines),
    hot_rows(OwnLines, Whole, HotLines),
    first_rows([top(5)], HotLines, Rows).

is_predicate(Row) :-
    get_dict(predicate, Row, _).

is_line_of(Users, Row) :-
    _{predicate:Predicate, line:_} :< Row,
    ord_memberchk(Predicate, Users).

% A row is hot if it has a twentieth of the whole, or half as much as the hottest. Fails if even
% that has under a hundredth.
hot_rows(Rows, Whole, Hot) :-
    sort(self, @>=, Rows, [Hottest|_]),
    Hottest.self > Whole / 100,
    Least is min(Whole / 20, Hottest.self / 2),
    include(has_at_least(Least), Rows, Hot).

has_at_least(Least, Row) :-
    Row.self >= Least.

user_predicate(Nodes, Predicate) :-
    member(node(Frame, _, Children), Nodes),
    (   frame_routine(Frame, Routine),
        _{class:user, predicate:Predicate} :< Routine
    ;   user_predicate(Children, Predicate)
    ).
