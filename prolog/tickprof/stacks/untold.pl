:- module(tickprof_untold,
          [ untold_items//3             % +BuiltIns, +Untold, +Items
          ]).
:- use_module(library(apply), [foldl/4, partition/4]).
:- use_module(library(lists), [append/3]).
:- use_module(frame, [frame_key/2, frame_routine/2]).

/** <module> The marker `<last calls>`, for replaced frames that could not be told

It stands between two frames so that the outer does not seem to call the inner. It has no
weight of its own, and never stands directly under another.
*/

%!  untold_items(+BuiltIns:oneof([shown,hidden]), +Untold, +Items:list)// is det.
%
%   Items are the nodes and samples under the frame Untold. Describes what they are to its
%   caller: the nodes of code stay under the marker, and the rest becomes the caller's own.
%   A marker such as `<loading code>` stands for built-ins, so it is code only where they show.

untold_items(BuiltIns, Untold, Items, Outer0, Outer) :-
    partition(is_code(BuiltIns), Items, Code, Own),
    foldl(without_marker, Code, Children, []),
    (   Children == []
    ->  Outer0 = Outer1
    ;   Outer0 = [node(Untold, [], Children)|Outer1]
    ),
    append(Own, Outer, Outer1).

is_code(BuiltIns, node(Frame, _, _)) :-
    frame_routine(Frame, Routine),
    _{kind:code, class:Class, key:Key} :< Routine,
    ( Class \== marker ; BuiltIns == shown ; Key == untold ; Key == gap ),
    !.

without_marker(Node, Nodes0, Nodes) :-
    (   Node = node(Frame, _, Children),
        frame_key(Frame, untold)
    ->  append(Children, Nodes, Nodes0)
    ;   Nodes0 = [Node|Nodes]
    ).
