:- module(tickprof_finding_callers,
          [ is_large/4,                 % +Ticks, +Weight, +Whole, +Percent
            user_calls/3,               % +Nodes, :IsCallee, -Calls
            calls_sum/3,                % +Calls, -Ticks, -Weight
            calling_lines/4             % +Profile, +Options, :IsCallee, -Rows
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../../stacks/frame', [frame_routine/2]).
:- use_module('../../stacks/nodes', [unhidden_nodes/6]).
:- use_module('../../stacks/samples', [samples_sum/3]).
:- use_module('../../stacks/selection', [without_hidden/3]).
:- use_module('../flat', [unit_rows/3]).

/** <module> What finders share: how much is enough, and the user's lines behind a predicate
*/

:- meta_predicate
    user_calls(+, 1, -),
    calling_lines(+, +, 1, -).

%!  is_large(+Ticks:nonneg, +Weight:nonneg, +Whole:nonneg, +Percent:number) is semidet.
%
%   Weight is Percent of Whole or more, and has too many ticks to be chance.

is_large(Ticks, Weight, Whole, Percent) :-
    Ticks >= 15,
    100 * Weight >= Percent * Whole.

%!  user_calls(+Nodes:list, :IsCallee, -Calls:list) is det.
%
%   Calls are nodes of the user's predicates, each with its own samples and only those of its
%   direct callees for whose routine call(IsCallee, Routine) holds.

user_calls(Nodes, IsCallee, Calls) :-
    phrase(foldl(calls_in(IsCallee), Nodes), Calls).

calls_in(IsCallee, node(Frame, Samples, Children)) -->
    (   { frame_routine(Frame, Routine),
          get_dict(class, Routine, user),
          callees(Children, IsCallee, Callees),
          Callees \== []
        }
    ->  [node(Frame, Samples, Callees)]
    ;   []
    ),
    foldl(calls_in(IsCallee), Children).

callees([], _, []).
callees([Node|Nodes], IsCallee, Callees) :-
    Node = node(Frame, _, _),
    frame_routine(Frame, Routine),
    (   call(IsCallee, Routine)
    ->  Callees = [Node|More]
    ;   Callees = More
    ),
    callees(Nodes, IsCallee, More).

%!  calls_sum(+Calls:list, -Ticks:nonneg, -Weight:nonneg) is det.
%
%   The sums of all under the callers in Calls.

calls_sum(Calls, Ticks, Weight) :-
    foldl(add_children, Calls, 0-0, Ticks-Weight).

add_children(node(_, _, Children), Sum0, Sum) :-
    foldl(add_node, Children, Sum0, Sum).

add_node(Node, Ticks0-Weight0, Sum) :-
    Node = node(_, Samples, _),
    samples_sum(Samples, OwnTicks, OwnWeight),
    Ticks is Ticks0 + OwnTicks,
    Weight is Weight0 + OwnWeight,
    add_children(Node, Ticks-Weight, Sum).

%!  calling_lines(+Profile, +Options:list, :IsCallee, -Rows:list(dict)) is det.
%
%   Rows are those of by(line) for the user's lines that call such a routine directly, with what
%   those calls cost as `total`, largest first. This reads the sources.

calling_lines(Profile, Options, IsCallee, Rows) :-
    unhidden_nodes(Profile, line, libraries, Options, Nodes, _),
    user_calls(Nodes, IsCallee, Calls),
    findall(node(Frame, [], Callees), member(node(Frame, _, Callees), Calls), Bare),
    without_hidden(libraries, Bare, Shown),
    unit_rows(line, Shown, Pairs),
    findall(Row, ( member(_-Row, Pairs), get_dict(placed, Row, line) ), Found),
    sort(total, @>=, Found, Rows).
