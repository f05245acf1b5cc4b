:- module(tickprof_stack_lookups,
          [ nodes_lookups/2             % +Nodes, -Seen
          ]).
:- use_module(frame, [frame_activity/2, frame_role/2, frame_routine/2]).
:- use_module(samples, [samples_sum/3]).

/** <module> The samples of a call tree that were taken in a lookup
*/

%!  nodes_lookups(+Nodes:list, -Seen:list(dict)) is det.
%
%   Each of Seen is a lookup as in profile/lookups.pl, with the routine that is searched as
%   `searched`, and with `ticks`, `weight`, the routine that was `running`, and as `caller` the
%   nearest frame of the user's code, or `none`.

nodes_lookups(Nodes, Seen) :-
    seen(Nodes, none, Seen, []).

seen([], _) -->
    [].
seen([node(Frame, Samples, Children)|Nodes], Caller) -->
    { frame_routine(Frame, Routine) },
    (   { get_dict(lookup, Routine, Lookup),
          is_matching(Frame, Lookup),
          samples_sum(Samples, Ticks, Weight),
          Weight > 0
        }
    ->  { put_dict(_{ticks:Ticks, weight:Weight, running:Routine, caller:Caller}, Lookup, Seen) },
        [Seen]
    ;   []
    ),
    (   { Children == [] }
    ->  []
    ;   { inner_caller(Frame, Routine, Caller, Inner) },
        seen(Children, Inner)
    ),
    seen(Nodes, Caller).

is_matching(Frame, Lookup) :-
    frame_activity(Frame, Phase-_),
    get_dict(flags, Lookup, Flags),
    ( memberchk(Phase, [select, head]) -> true ; memberchk(built_in, Flags) ).

% Frames that are missing may hide a nearer caller.
inner_caller(Frame, Routine, Outer, Inner) :-
    (   get_dict(class, Routine, user)
    ->  Inner = Frame
    ;   frame_role(Frame, Role),
        ( Role == untold ; Role == unread )
    ->  Inner = none
    ;   Inner = Outer
    ).
