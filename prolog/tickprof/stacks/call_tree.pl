:- module(tickprof_call_tree,
          [ profile_call_tree/5,        % +Profile, +Options, +Classes, -Nodes, -Unusable
            wanted_threads/3,           % +Options, +Logs, -Wanted
            is_wanted_thread/2,         % +Wanted, +Thread
            wanted_label_sets/3         % +Options, +Log, -Sets
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, partition/4]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(error), [existence_error/2]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module('../profile/labels', [has_wanted_labels/2, log_label_sets/2]).
:- use_module('../profile/profile', [log_calls/2, log_table/3, profile_logs/2]).
:- use_module(frame,
              [ marker_frame/2, frame_activity/2, frame_callee/2, frame_clause/2, frame_key/2,
                frame_as_nth/3, frame_nth/2, frame_role/2
              ]).
:- use_module(resolve, [log_frames/4]).
:- use_module(samples, [new_samples/9]).
:- use_module(untold, [untold_items//3]).
:- use_module(zones, [frame_action/4]).

:- set_prolog_flag(optimise, true).

/** <module> The stacks of a profile, as every view sees them

A call tree is a list of node(Frame, Samples, Children). Samples lists the groups of
samples taken in that very frame. Every node has some weight in or under it, and
siblings may have equal frames.

The frames of the toplevel and of the profiler are gone. Frames that a last call
replaced are back, where the log tells them or their caller names them. Weight that
is no predicate's own, such as garbage collection, is in a marker under the node that caused it.
*/

%!  profile_call_tree(+Profile, +Options:list, +Classes:list, -Nodes:list, -Unusable:list) is det.
%
%   Honours the options thread(Threads) and label(Label). Classes and Unusable are as for
%   log_frames/4.

profile_call_tree(Profile, Options, Classes, Nodes, Unusable) :-
    profile_logs(Profile, Logs),
    wanted_threads(Options, Logs, Wanted),
    foldl(log_nodes(Wanted, Options, Classes), Logs, PerLog, Nodes, []),
    append(PerLog, All),
    sort(All, Unusable).

%!  wanted_threads(+Options:list, +Logs:list(dict), -Wanted) is det.
%
%   Wanted is `all`, or an assoc with the names of the chosen threads as its keys.

wanted_threads(Options, Logs, Wanted) :-
    (   memberchk(thread(Choice), Options)
    ->  findall(Name,
                ( member(Log, Logs),
                  log_table(Log, threads, Threads),
                  arg(_, Threads, Name)
                ),
                All),
        sort(All, Names),
        (   is_list(Choice)
        ->  Choices = Choice
        ;   Choices = [Choice]
        ),
        findall(Name-true, ( member(One, Choices), chosen_name(One, Names, Name) ), Pairs),
        (   Pairs == []
        ->  existence_error(sampled_thread, Choice)
        ;   sort(Pairs, Unique),
            list_to_assoc(Unique, Wanted)
        )
    ;   Wanted = all
    ).

chosen_name(Choice, Names, Name) :-
    thread_name(Choice, Pattern),
    (   memberchk(Pattern, Names)
    ->  Name = Pattern
    ;   member(Name, Names),
        wildcard_match(Pattern, Name)
    ).

thread_name(Thread, Name) :-
    (   blob(Thread, thread)
    ->  thread_property(Thread, id(Id)),
        atom_string(Name, Id)
    ;   atom_string(Name, Thread)
    ).

%!  is_wanted_thread(+Wanted, +Thread:atom) is semidet.

is_wanted_thread(all, _) => true.
is_wanted_thread(Wanted, Thread) => get_assoc(Thread, Wanted, _).

%!  wanted_label_sets(+Options:list, +Log:dict, -Sets:compound) is det.
%
%   Sets has an argument for each of the log's sets of labels: the labels, or `unwanted`.

wanted_label_sets(Options, Log, Sets) :-
    log_label_sets(Log, All),
    maplist(wanted_labels(Options), All, List),
    compound_name_arguments(Sets, sets, List).

wanted_labels(Options, Labels, Set) :-
    ( has_wanted_labels(Options, Labels) -> Set = Labels ; Set = unwanted ).

log_nodes(Wanted, Options, Classes, Log, Unusable, Nodes, Tail) :-
    log_frames(Log, Classes, Frames, Unusable),
    log_table(Log, threads, Threads),
    log_calls(Log, call(_, Leaves, Calls)),
    markers(Markers),
    wanted_label_sets(Options, Log, Sets),
    Context = context(Frames, Threads-Sets, Wanted, Markers, 0),
    unshown_leaves(Leaves, Context, unknown, Nodes, Nodes1),
    calls(Calls, at(Context, outside, 0), Roots-Lost, Called, []),
    partition_items(Called, _, Samples, Nodes1, Nodes2, []),
    node(Markers.toplevel, Samples, [], Nodes2, Roots),
    lost_node(Log, Wanted, Sets, Markers, Lost, Tail).

markers(Markers) :-
    maplist(marker_pair,
            [gc, shift, clause_gc, atom_gc, profiler, host, unknown, toplevel, woken, loading,
             resumed],
            Pairs),
    dict_pairs(Markers, markers, Pairs).

marker_pair(Marker, Marker-Frame) :-
    marker_frame(Marker, Frame).

marker(context(_, _, _, Markers, _), Marker, Frame) :-
    get_dict(Marker, Markers, Frame).

lost_node(Log, Wanted, Sets, Markers, Nodes, Tail) :-
    _{lost_ticks:Ticks, lost_weight:Weight} :< Log,
    (   Wanted == all,
        arg(1, Sets, []),
        Ticks + Weight > 0
    ->  new_samples([], none, unknown, 0, unknown-none, Ticks, Weight, [], Samples),
        Nodes = [node(Markers.unknown, [Samples], [])|Tail]
    ;   Nodes = Tail
    ).

%   calls(+Calls, +Position, ?Roots)//
%
%   Gives items: the nodes and the samples that belong to the nearest shown caller.
%   Roots is a difference list of the nodes that start afresh, because all above them
%   only served to launch them.
%
%   Calls are from replay's trie, each call(Point, Leaves, Calls). Position is
%   at(Context, Zone, Depth), with a zone as in zones.pl. Context is context(Frames,
%   Threads-Sets, Wanted, Markers, Launching), where Launching is the depth of the last restart.

calls([], _, Roots-Roots) -->
    [].
calls([Call|Siblings], Position, Roots0-Roots) -->
    { Position = at(Context, Zone, Above),
      arg(1, Call, Point),
      arg(1, Context, Frames),
      arg(Point, Frames, Frame),
      frame_action(Zone, Frame, Action, Inner),
      (   frame_activity(Frame, Phase-_),
          ( Phase == gone ; Phase == replaced ; frame_key(Frame, untold) )
      ->  Depth = Above
      ;   Depth is Above + 1
      )
    },
    call_items(Action, Frame, Call, at(Context, Inner, Depth), Roots0-Roots1),
    calls(Siblings, Position, Roots1-Roots).

%   call_items(+Action, +Frame, +Call, +Position, ?Roots)//
%
%   As calls//3, for one call. zones.pl says what each action does.

call_items(show, Frame, call(_, Leaves, Calls), Position, Roots) -->
    { Position = at(Context, _, _),
      frame_activity(Frame, Activity),
      split_off_shifts(Frame, Leaves, Shifts, Own),
      leaves(Own, Context, Activity, Samples, Absorbed, Children, Kept),
      calls(Calls, Position, Roots, Called, [])
    },
    unshown_leaves(Shifts, Context, shift),
    (   { Activity = gone-_ }
    ->  still_running(Called, Frame, Absorbed, Kept)
    ;   { frame_callee(Frame, Callee),
          under_callee(Callee, Called, Absorbed, Kept)
        }
    ),
    node(Frame, Samples, Children).
call_items(mark(Marker), _, call(_, Leaves, Calls), Position, Roots) -->
    { Position = at(Context, _, _),
      leaves(Leaves, Context, unknown-none, Samples, Absorbed, Children, Kept),
      calls(Calls, Position, Roots, Called, []),
      under_callee(none, Called, Absorbed, Kept),
      marker(Context, Marker, Frame)
    },
    node(Frame, Samples, Children).
call_items(bridge, Frame, call(_, Leaves, Calls), Position, Roots) -->
    { Position = at(Context, _, _),
      calls(Calls, Position, Roots, Called, [])
    },
    unshown_leaves(Leaves, Context, unknown),
    untold_items(shown, Frame, Called).
call_items(absorb, Frame, call(_, Leaves, Calls), Position, Roots) -->
    { Position = at(Context, _, _),
      frame_activity(Frame, _-Instruction)
    },
    absorbed_leaves(Leaves, Context, body-Instruction),
    calls(Calls, Position, Roots).
call_items(omit(Marker), _, call(_, Logged, Calls), Position, Roots) -->
    { Position = at(Context, Zone, _),
      (   Zone == profiler
      ->  maplist(own_collection, Logged, Leaves)
      ;   Leaves = Logged
      )
    },
    unshown_leaves(Leaves, Context, Marker),
    calls(Calls, Position, Roots).
call_items(restart(Marker), _, call(_, Leaves, Calls), at(Outer, Zone, Depth), Roots0-Roots) -->
    { Outer = context(Frames, Tables, Wanted, Markers, _),
      Context = context(Frames, Tables, Wanted, Markers, Depth),
      leaves(Leaves, Context, unknown-none, Samples, Absorbed, Roots0, Roots1),
      calls(Calls, at(Context, Zone, Depth), Roots3-Roots, Called, []),
      partition_items(Called, _, Absorbed, Roots1, Roots2, []),
      marker(Context, Marker, Frame),
      node(Frame, Samples, [], Roots2, Roots3)
    }.

% A collection in the profiler's code, such as that of a snapshot, is not the program's.
own_collection(leaf(Whose, State, Depth, Ticks, Weight, Set), Leaf), memberchk(State, [gc, shift]) =>
    Leaf = leaf(Whose, profiler, Depth, Ticks, Weight, Set).
own_collection(Logged, Leaf) =>
    Leaf = Logged.

% Put a callee with the key of the `gone` frame beside it, not under it: it is that very
% frame, which was not replaced after all.
still_running(Called, Gone, Absorbed, Others, Nodes0, Nodes) :-
    frame_key(Gone, Key),
    frame_nth(Gone, Nth),
    partition_items(Called, Key, Absorbed, Running, [], Others),
    foldl(nth_node(Nth), Running, Nodes0, Nodes).

nth_node(none, Node) -->
    !,
    [Node].
nth_node(Nth, node(Frame0, Samples, Children)) -->
    { frame_as_nth(Frame0, Nth, Frame) },
    [node(Frame, Samples, Children)].

absorbed_leaves(Leaves, Context, Activity, Items0, Items) :-
    leaves(Leaves, Context, Activity, Items0, Items1, Items1, Items).

% Take the stack shifts out of a foreign built-in's leaves, for its caller. A shift borrows
% the previous sample's stack, and the built-in has most likely returned since.
split_off_shifts(Frame, Leaves, Shifts, Own) :-
    (   memberchk(leaf(_, shift, _, _, _, _), Leaves),
        frame_role(Frame, system),
        frame_clause(Frame, none)
    ->  partition(is_shift, Leaves, Shifts, Own)
    ;   Shifts = [], Own = Leaves
    ).

is_shift(leaf(_, shift, _, _, _, _)).

node(_, [], [], Nodes, Nodes) :-
    !.
node(Frame, Samples, Children, [node(Frame, Samples, Children)|Nodes], Nodes).

% Put the children that are not the frame's Callee under a node for Callee. A last call
% has replaced it with them.
under_callee(none, Called, Absorbed, Children) :-
    !,
    partition_items(Called, _, Absorbed, Children, [], []).
under_callee(Callee, Called, Absorbed, Children) :-
    frame_key(Callee, Key),
    partition_items(Called, Key, Absorbed, Children, Rest, Later),
    (   frame_role(Callee, marks(_))
    ->  Rest = Later
    ;   node(Callee, [], Later, Rest, [])
    ).

%   partition_items(+Called, ?Key, -Samples, -Matching, ?MatchingTail, -Others)
%
%   Divide items into samples, the nodes that have Key, and the other nodes. An unbound
%   Key matches every node.

partition_items([], _, [], Matching, Matching, []).
partition_items([Item|Items], Key, Samples0, Matching0, Matching, Others0) :-
    (   Item = node(Frame, _, _)
    ->  Samples0 = Samples,
        frame_key(Frame, Found),
        (   is_called(Key, Found)
        ->  Matching0 = [Item|Matching1], Others0 = Others
        ;   Matching0 = Matching1, Others0 = [Item|Others]
        )
    ;   Samples0 = [Item|Samples], Matching0 = Matching1, Others0 = Others
    ),
    partition_items(Items, Key, Samples, Matching1, Matching, Others).

% Modules are not compared: while it is being autoloaded, a predicate is still in its caller's.
is_called(Key, _), var(Key) => true.
is_called(_:Indicator, _:Indicator) => true.
is_called(_, shift) => true.
is_called(Key, Found) => Key == Found.

unshown_leaves(Leaves, Context, Marker, Nodes0, Nodes) :-
    leaves(Leaves, Context, unknown-none, Samples, [], Nodes0, Nodes1),
    marker(Context, Marker, Frame),
    node(Frame, Samples, [], Nodes1, Nodes).

%   leaves(+Leaves, +Context, +Activity, -Own, ?OwnTail, -Markers, ?MarkersTail)
%
%   Turn the wanted leaves into the frame's own samples, and into a marker's
%   node for each state that has one, such as `gc`.

leaves([], _, _, Own, Own, Nodes, Nodes).
leaves([leaf(Whose, State, Logged, Ticks, Weight, Set)|Leaves], Context, Activity, Own0, Own,
       Nodes0, Nodes) :-
    Context = context(_, Threads-Sets, Wanted, Markers, Launching),
    (   Whose = Number-Moment
    ->  true
    ;   Number = Whose, Moment = none
    ),
    arg(Number, Threads, Thread),
    Position is Set + 1,
    arg(Position, Sets, Labels),
    Depth is max(sign(Logged), Logged - Launching),
    (   (   Labels == unwanted
        ;   Wanted \== all,
            \+ get_assoc(Thread, Wanted, _)
        )
    ->  Own0 = Own1, Nodes0 = Nodes1
    ;   get_dict(State, Markers, Frame)
    ->  new_samples(Thread, Moment, State, Depth, unknown-none, Ticks, Weight, Labels, Samples),
        Own0 = Own1, Nodes0 = [node(Frame, [Samples], [])|Nodes1]
    ;   new_samples(Thread, Moment, State, Depth, Activity, Ticks, Weight, Labels, Samples),
        Own0 = [Samples|Own1], Nodes0 = Nodes1
    ),
    leaves(Leaves, Context, Activity, Own1, Own, Nodes1, Nodes).
