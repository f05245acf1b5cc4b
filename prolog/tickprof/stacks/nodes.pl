:- module(tickprof_nodes,
          [ profile_nodes/6,            % +Profile, +Unit, +Hide, +Options, -Nodes, -Unusable
            unhidden_nodes/6            % +Profile, +Unit, +Hide, +Options, -Nodes, -Unusable
          ]).
:- use_module(call_tree, [profile_call_tree/5]).
:- use_module(selection, [focused/3, visible_classes/2, without_hidden/3]).
:- autoload(goal_lines, [split_meta_calls/2]).

/** <module> The call tree that rows are made of
*/

%!  profile_nodes(+Profile, +Unit:atom, +Hide:atom, +Options:list, -Nodes:list,
%!                -Unusable:list) is det.
%
%   The call tree of the selected samples, in as much detail as rows of Unit need.

profile_nodes(Profile, Unit, Hide, Options, Nodes, Unusable) :-
    unhidden_nodes(Profile, Unit, Hide, Options, Unhidden, Unusable),
    without_hidden(Hide, Unhidden, Nodes).

%!  unhidden_nodes(+Profile, +Unit:atom, +Hide:atom, +Options:list, -Nodes:list,
%!                 -Unusable:list) is det.
%
%   Likewise, with the frames that Hide would hide. Those have no lines.

unhidden_nodes(Profile, Unit, Hide, Options, Nodes, Unusable) :-
    (   memberchk(Unit, [clause, line])
    ->  visible_classes(Hide, Classes)
    ;   Classes = []
    ),
    profile_call_tree(Profile, Options, Classes, Whole, Unusable),
    focused(Options, Whole, Focused),
    (   Unit == line
    ->  split_meta_calls(Focused, Nodes)
    ;   Nodes = Focused
    ).
