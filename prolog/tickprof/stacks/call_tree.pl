:- module(tickprof_call_tree,
          [ profile_call_tree/5         % +Profile, +Options, +Classes, -Nodes, -Unusable
          ]).
:- use_module(library(apply), [foldl/5, maplist/3, partition/4]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(error), [existence_error/2]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module('../profile/profile', [log_calls/2, log_table/3, profile_logs/2]).
:- use_module(frame,
              [ marker_step/2, step_activity/2, step_callee/2, step_clause/2, step_key/2,
                step_role/2
              ]).
:- use_module(resolve, [log_steps/4]).

:- set_prolog_flag(optimise, true).

/** <module> The stacks of a profile, as every view sees them

A call tree is a list of node(Step, Samples, Children). Samples are those taken
in that very frame, each samples(Thread, Moment, State, Depth, Activity, Ticks,
Weight), with the activity of a step. Thread is [] for lost ticks, and
Moment is `none` but in a timeline. Every node has some weight in or
under it, and siblings may have equal steps.

The frames of the toplevel and of the profiler are gone. Frames that a last call
replaced are back, where their caller names them. Weight that is no predicate's
own, such as garbage collection, is in a marker under the node that caused it.
*/

%!  profile_call_tree(+Profile, +Options:list, +Classes:list, -Nodes:list, -Unusable:list) is det.
%
%   Honours the option thread(Threads). Classes and Unusable are as for log_steps/4.

profile_call_tree(Profile, Options, Classes, Nodes, Unusable) :-
    profile_logs(Profile, Logs),
    wanted_threads(Options, Logs, Wanted),
    foldl(log_nodes(Wanted, Classes), Logs, PerLog, Nodes, []),
    append(PerLog, All),
    sort(All, Unusable).

% Wanted is `all`, or an assoc with the names of the chosen threads as its keys.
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

log_nodes(Wanted, Classes, Log, Unusable, Nodes, Tail) :-
    log_steps(Log, Classes, Steps, Unusable),
    log_table(Log, threads, Threads),
    log_calls(Log, call(_, Leaves, Calls)),
    markers(Markers),
    Context = context(Steps, Threads, Wanted, Markers, 0),
    unshown_leaves(Leaves, Context, unknown, Nodes, Nodes1),
    calls(Calls, at(Context, outside, 0), Roots-Lost, Called, []),
    sort_out(Called, _, Samples, Nodes1, Nodes2, []),
    node(Markers.toplevel, Samples, [], Nodes2, Roots),
    lost_node(Log, Wanted, Markers, Lost, Tail).

markers(Markers) :-
    maplist(marker_pair,
            [gc, shift, clause_gc, atom_gc, profiler, unknown, toplevel, woken, loading, resumed],
            Pairs),
    dict_pairs(Markers, markers, Pairs).

marker_pair(Marker, Marker-Step) :-
    marker_step(Marker, Step).

marker(context(_, _, _, Markers, _), Marker, Step) :-
    get_dict(Marker, Markers, Step).

lost_node(Log, Wanted, Markers, Nodes, Tail) :-
    _{lost_ticks:Ticks, lost_weight:Weight} :< Log,
    (   Wanted == all,
        Ticks + Weight > 0
    ->  Samples = samples([], none, unknown, 0, unknown-none, Ticks, Weight),
        Nodes = [node(Markers.unknown, [Samples], [])|Tail]
    ;   Nodes = Tail
    ).

%   calls(+Calls, +Position, ?Roots)//
%
%   Gives the nodes and the samples that belong to the nearest shown caller. Roots
%   is a difference list of the nodes that start afresh, because all above them
%   only served to launch them.
%
%   Position is at(Context, Zone, Depth). Zone says where on the stack we are:
%   `outside` any but built-in code, `launching` a goal, in the `profiler`,
%   `inside` the program, or in(Marker, Zone): in the built-ins behind a marker.

calls([], _, Roots-Roots) -->
    [].
calls([Call|Siblings], Position, Roots0-Roots) -->
    { Position = at(Context, Zone, Above),
      arg(1, Call, Frame),
      arg(1, Context, Steps),
      arg(Frame, Steps, Step),
      role(Step, Role),
      treatment(Zone, Role, Treatment, Inner),
      (   step_activity(Step, gone-_)
      ->  Depth = Above
      ;   Depth is Above + 1
      )
    },
    treat(Treatment, Step, Call, at(Context, Inner, Depth), Roots0-Roots1),
    calls(Siblings, Position, Roots1-Roots).

% Frames that were not read say nothing about whose code is running.
role(Step, Role) :-
    step_key(Step, Key),
    (   ( Key == gap ; Key == unknown )
    ->  Role = unread
    ;   step_role(Step, Role)
    ).

treatment(inside, plain, How, Inner) => How = show, Inner = inside.
treatment(_, goal, How, Inner) => How = restart(profiler), Inner = inside.
treatment(profiler, _, How, Inner) => How = omit(profiler), Inner = profiler.
treatment(_, profiler, How, Inner) => How = omit(profiler), Inner = profiler.
treatment(_, plain, How, Inner) => How = show, Inner = inside.
treatment(_, counter, How, Inner) => How = omit(profiler), Inner = inside.
treatment(Zone, unread, How, Inner) => How = show, Inner = Zone.
treatment(in(_, outside), launcher, How, Inner) => How = restart(toplevel), Inner = launching.
treatment(in(loading, Zone), _, How, Inner) => How = absorb, Inner = in(loading, Zone).
treatment(in(Marker, Zone), marks(Marker), How, Inner) => How = absorb, Inner = in(Marker, Zone).
treatment(inside, marks(Marker), How, Inner) => How = mark(Marker), Inner = in(Marker, inside).
treatment(in(_, Zone), marks(Marker), How, Inner) => How = mark(Marker), Inner = in(Marker, Zone).
treatment(_, marks(Marker), How, Inner) => How = mark(Marker), Inner = in(Marker, outside).
treatment(in(Marker, Zone), _, How, Inner) => How = absorb, Inner = in(Marker, Zone).
treatment(Zone, meta_call, How, Inner) => How = absorb, Inner = Zone.
treatment(inside, _, How, Inner) => How = show, Inner = inside.
treatment(_, launcher, How, Inner) => How = restart(toplevel), Inner = launching.
treatment(launching, wrapper, How, Inner) => How = restart(toplevel), Inner = launching.
treatment(_, _, How, Inner) => How = show, Inner = outside.

treat(show, Step, call(_, Leaves, Calls), Position, Roots) -->
    { Position = at(Context, _, _),
      step_activity(Step, Activity),
      split_off_shifts(Step, Leaves, Shifts, Own),
      leaves(Own, Context, Activity, Samples, Absorbed, Children, Kept),
      calls(Calls, Position, Roots, Called, [])
    },
    unshown_leaves(Shifts, Context, shift),
    (   { Activity = gone-_ }
    ->  { step_key(Step, Key) },
        still_running(Called, Key, Absorbed, Kept)
    ;   { step_callee(Step, Callee),
          under_callee(Callee, Called, Absorbed, Kept)
        }
    ),
    node(Step, Samples, Children).
treat(mark(Marker), _, call(_, Leaves, Calls), Position, Roots) -->
    { Position = at(Context, _, _),
      leaves(Leaves, Context, unknown-none, Samples, Absorbed, Children, Kept),
      calls(Calls, Position, Roots, Called, []),
      under_callee(none, Called, Absorbed, Kept),
      marker(Context, Marker, Step)
    },
    node(Step, Samples, Children).
treat(absorb, Step, call(_, Leaves, Calls), Position, Roots) -->
    { Position = at(Context, _, _),
      step_activity(Step, _-Instruction)
    },
    absorbed_leaves(Leaves, Context, body-Instruction),
    calls(Calls, Position, Roots).
treat(omit(Marker), _, call(_, Leaves, Calls), Position, Roots) -->
    { Position = at(Context, _, _) },
    unshown_leaves(Leaves, Context, Marker),
    calls(Calls, Position, Roots).
treat(restart(Marker), _, call(_, Leaves, Calls), at(Outer, Zone, Depth), Roots0-Roots) -->
    { Outer = context(Steps, Threads, Wanted, Markers, _),
      Context = context(Steps, Threads, Wanted, Markers, Depth),
      leaves(Leaves, Context, unknown-none, Samples, Absorbed, Roots0, Roots1),
      calls(Calls, at(Context, Zone, Depth), Roots3-Roots, Called, []),
      sort_out(Called, _, Absorbed, Roots1, Roots2, []),
      marker(Context, Marker, Step),
      node(Step, Samples, [], Roots2, Roots3)
    }.

% A frame that was not replaced after all stands beside its `gone` step, not under it.
still_running(Called, Key, Absorbed, Others, Nodes0, Nodes) :-
    sort_out(Called, Key, Absorbed, Nodes0, Nodes, Others).

absorbed_leaves(Leaves, Context, Activity, Items0, Items) :-
    leaves(Leaves, Context, Activity, Items0, Items1, Items1, Items).

% A stack shift borrows the previous stack, whose foreign leaf has most likely returned since.
split_off_shifts(Step, Leaves, Shifts, Own) :-
    (   memberchk(leaf(_, shift, _, _, _), Leaves),
        step_role(Step, system),
        step_clause(Step, none)
    ->  partition(is_shift, Leaves, Shifts, Own)
    ;   Shifts = [], Own = Leaves
    ).

is_shift(leaf(_, shift, _, _, _)).

node(_, [], [], Nodes, Nodes) :-
    !.
node(Step, Samples, Children, [node(Step, Samples, Children)|Nodes], Nodes).

% What a frame called is its child, or else a last call has replaced that child.
under_callee(none, Called, Absorbed, Children) :-
    !,
    sort_out(Called, _, Absorbed, Children, [], []).
under_callee(Callee, Called, Absorbed, Children) :-
    step_key(Callee, Key),
    sort_out(Called, Key, Absorbed, Children, Rest, Later),
    (   step_role(Callee, marks(_))
    ->  Rest = Later
    ;   node(Callee, [], Later, Rest, [])
    ).

%   sort_out(+Called, ?Key, -Samples, -Matching, ?MatchingTail, -Others)

sort_out([], _, [], Matching, Matching, []).
sort_out([Item|Items], Key, Samples0, Matching0, Matching, Others0) :-
    (   Item = node(Step, _, _)
    ->  Samples0 = Samples,
        step_key(Step, Found),
        (   is_called(Key, Found)
        ->  Matching0 = [Item|Matching1], Others0 = Others
        ;   Matching0 = Matching1, Others0 = [Item|Others]
        )
    ;   Samples0 = [Item|Samples], Matching0 = Matching1, Others0 = Others
    ),
    sort_out(Items, Key, Samples, Matching1, Matching, Others).

% While it is being autoloaded, a predicate is still in the module that called it.
is_called(Key, _), var(Key) => true.
is_called(_:Indicator, _:Indicator) => true.
is_called(_, shift) => true.
is_called(Key, Found) => Key == Found.

unshown_leaves(Leaves, Context, Marker, Nodes0, Nodes) :-
    leaves(Leaves, Context, unknown-none, Samples, [], Nodes0, Nodes1),
    marker(Context, Marker, Step),
    node(Step, Samples, [], Nodes1, Nodes).

%   leaves(+Leaves, +Context, +Activity, -Own, ?OwnTail, -Markers, ?MarkersTail)

leaves([], _, _, Own, Own, Nodes, Nodes).
leaves([leaf(Whose, State, Frames, Ticks, Weight)|Leaves], Context, Activity, Own0, Own,
       Nodes0, Nodes) :-
    Context = context(_, Threads, Wanted, Markers, Launching),
    (   Whose = Number-Moment
    ->  true
    ;   Number = Whose, Moment = none
    ),
    arg(Number, Threads, Thread),
    Depth is max(sign(Frames), Frames - Launching),
    (   Wanted \== all,
        \+ get_assoc(Thread, Wanted, _)
    ->  Own0 = Own1, Nodes0 = Nodes1
    ;   get_dict(State, Markers, Step)
    ->  Samples = samples(Thread, Moment, State, Depth, unknown-none, Ticks, Weight),
        Own0 = Own1, Nodes0 = [node(Step, [Samples], [])|Nodes1]
    ;   Own0 = [samples(Thread, Moment, State, Depth, Activity, Ticks, Weight)|Own1],
        Nodes0 = Nodes1
    ),
    leaves(Leaves, Context, Activity, Own1, Own, Nodes1, Nodes).
