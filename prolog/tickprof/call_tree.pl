:- module(tickprof_call_tree,
          [ profile_call_tree/3         % +Profile, +Options, -Nodes
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(error), [existence_error/2]).
:- use_module(library(lists), [member/2]).
:- use_module(foreign, ['$tickprof_calls'/2, '$tickprof_table'/3]).
:- use_module(profile, [profile_logs/2]).
:- use_module(steps).

:- set_prolog_flag(optimise, true).

/** <module> The stacks of a profile, as every view sees them

A call tree is a list of node(Step, Samples, Children). Samples are those taken
in that very frame, each samples(Thread, State, Depth, Ticks, Microseconds).
Every node has some time in or under it, and siblings may have equal steps.

The frames of the toplevel and of the profiler are gone. Time that is no
predicate's own, such as garbage collection, is in a child of the node that
caused it.
*/

%!  profile_call_tree(+Profile, +Options:list, -Nodes:list) is det.
%
%   Honours the option thread(Thread).

profile_call_tree(Profile, Options, Nodes) :-
    profile_logs(Profile, Logs),
    wanted_thread(Options, Logs, Thread),
    foldl(log_nodes(Thread), Logs, Nodes, []).

wanted_thread(Options, Logs, Name) :-
    (   memberchk(thread(Thread), Options)
    ->  thread_name(Thread, Name),
        (   member(Log, Logs),
            '$tickprof_table'(Log.replay, threads, Threads),
            arg(_, Threads, Name)
        ->  true
        ;   existence_error(sampled_thread, Thread)
        )
    ;   true
    ).

thread_name(Thread, Name) :-
    (   blob(Thread, thread)
    ->  thread_property(Thread, id(Id)),
        atom_number(Name, Id)
    ;   atom_string(Name, Thread)
    ).

log_nodes(Wanted, Log, Nodes, Tail) :-
    log_steps(Log, Steps),
    '$tickprof_table'(Log.replay, threads, Threads),
    '$tickprof_calls'(Log.replay, call(_, Leaves, Calls)),
    markers(Markers),
    Context = context(Steps, Threads, Wanted, Markers),
    unshown_leaves(Leaves, Context, unknown, Nodes, Nodes1),
    calls(Calls, Context, outside, Nodes1, Roots, Roots, Lost),
    lost_node(Log, Wanted, Markers, Lost, Tail).

markers(Markers) :-
    maplist(marker_pair, [gc, shift, clause_gc, atom_gc, profiler, unknown, toplevel], Pairs),
    dict_pairs(Markers, markers, Pairs).

marker_pair(Marker, Marker-Step) :-
    marker_step(Marker, Step).

lost_node(Log, Wanted, Markers, Nodes, Tail) :-
    _{lost_ticks:Ticks, lost_weight:Time} :< Log,
    (   var(Wanted),
        Ticks + Time > 0
    ->  Nodes = [node(Markers.unknown, [samples([], unknown, 0, Ticks, Time)], [])|Tail]
    ;   Nodes = Tail
    ).

%   calls(+Calls, +Context, +Zone, -Nodes, ?NodesTail, -Roots, ?RootsTail)
%
%   Nodes go under the nearest shown caller. Roots start afresh, because all
%   above them only served to launch them. Zone says where on the stack we are:
%   `outside` any but built-in code, `launching` a goal, in the `profiler`, or
%   `inside` the program.

calls([], _, _, Nodes, Nodes, Roots, Roots).
calls([call(Frame, Leaves, Calls)|Siblings], Context, Zone, Nodes0, Nodes, Roots0, Roots) :-
    arg(1, Context, Steps),
    arg(Frame, Steps, Step),
    step_role(Step, Role),
    treatment(Zone, Role, Treatment, Inner),
    treat(Treatment, Step, Leaves, Calls, Context, Inner, Nodes0, Nodes1, Roots0, Roots1),
    calls(Siblings, Context, Zone, Nodes1, Nodes, Roots1, Roots).

treatment(_, goal, Treatment, Inner) => Treatment = restart(profiler), Inner = inside.
treatment(profiler, _, Treatment, Inner) => Treatment = skip(profiler), Inner = profiler.
treatment(_, profiler, Treatment, Inner) => Treatment = skip(profiler), Inner = profiler.
treatment(inside, _, Treatment, Inner) => Treatment = show, Inner = inside.
treatment(_, plain, Treatment, Inner) => Treatment = show, Inner = inside.
treatment(_, launcher, Treatment, Inner) => Treatment = restart(toplevel), Inner = launching.
treatment(launching, wrapper, Treatment, Inner) => Treatment = skip(toplevel), Inner = launching.
treatment(_, _, Treatment, Inner) => Treatment = show, Inner = outside.

treat(show, Step, Leaves, Calls, Context, Zone, Nodes0, Nodes, Roots0, Roots) :-
    leaves(Leaves, Context, Samples, Children, Called),
    calls(Calls, Context, Zone, Called, [], Roots0, Roots),
    (   Samples == [],
        Children == []
    ->  Nodes0 = Nodes
    ;   Nodes0 = [node(Step, Samples, Children)|Nodes]
    ).
treat(skip(Marker), _, Leaves, Calls, Context, Zone, Nodes0, Nodes, Roots0, Roots) :-
    unshown_leaves(Leaves, Context, Marker, Nodes0, Nodes1),
    calls(Calls, Context, Zone, Nodes1, Nodes, Roots0, Roots).
treat(restart(Marker), _, Leaves, Calls, Context, Zone, Nodes, Nodes, Roots0, Roots) :-
    unshown_leaves(Leaves, Context, Marker, Roots0, Roots1),
    calls(Calls, Context, Zone, Roots1, Roots2, Roots2, Roots).

% The own time of a frame that is not shown goes to a marker.
unshown_leaves(Leaves, Context, Marker, Nodes0, Nodes) :-
    leaves(Leaves, Context, Samples, Nodes0, Nodes1),
    (   Samples == []
    ->  Nodes1 = Nodes
    ;   arg(4, Context, Markers),
        get_dict(Marker, Markers, Step),
        Nodes1 = [node(Step, Samples, [])|Nodes]
    ).

leaves([], _, [], Nodes, Nodes).
leaves([leaf(Number, State, Depth, Ticks, Time)|Leaves], Context, Own0, Nodes0, Nodes) :-
    Context = context(_, Threads, Wanted, Markers),
    (   arg(Number, Threads, Thread)
    ->  true
    ;   Thread = []
    ),
    Samples = samples(Thread, State, Depth, Ticks, Time),
    (   Thread \= Wanted
    ->  Own0 = Own, Nodes0 = Nodes1
    ;   get_dict(State, Markers, Step)
    ->  Own0 = Own, Nodes0 = [node(Step, [Samples], [])|Nodes1]
    ;   Own0 = [Samples|Own], Nodes0 = Nodes1
    ),
    leaves(Leaves, Context, Own, Nodes1, Nodes).
