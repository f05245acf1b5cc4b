:- module(tickprof_zones,
          [ frame_action/4              % +Zone, +Frame, -Action, -Inner
          ]).
:- use_module(frame, [frame_role/2]).

/** <module> Decide which frames of a stack are shown

A stack is read from its root. The zone says what kind of code has been passed:

  - outside: only built-ins, so the program may not have begun
  - launching: Prolog is starting a query, a directive or a main goal
  - profiler: tickprof's own code
  - inside: the program
  - in(Marker, Zone): the built-ins that Marker stands for, entered from Zone

The zone and a frame's role give an action:

  - show: the frame is a node
  - absorb: its samples and callees go to its caller
  - bridge: the frame is a node only above the code that it leads to; see untold.pl
  - mark(Marker): Marker is a node in its place
  - omit(Marker): its samples go to Marker, and its callees to its caller
  - restart(Marker): its callees become roots, and its samples go to a root Marker
*/

%!  frame_action(+Zone, +Frame, -Action, -Inner) is det.
%
%   Inner is the zone of what Frame calls.

frame_action(Zone, Frame, Action, Inner) :-
    frame_role(Frame, Role),
    zone_role_action(Zone, Role, Action, Inner),
    !.

%   zone_role_action(+Zone, +Role, -Action, -Inner): the first row that matches counts.

% Show the program's frames. This is first because nearly every frame is one.
zone_role_action(inside,           plain,         show,              inside).
% Start afresh at the goal that the user gave to tickprof, whatever led to it.
zone_role_action(_,                goal,          restart(profiler), inside).
% Charge tickprof's code to <profiler>, with all that it calls but the user's goal.
zone_role_action(profiler,         _,             omit(profiler),    profiler).
zone_role_action(_,                profiler,      omit(profiler),    profiler).
% Enter the program at any user's or library predicate, also from under a marker.
zone_role_action(_,                plain,         show,              inside).
% Charge a counting wrapper to <profiler>. What it calls is the program again.
zone_role_action(_,                counter,       omit(profiler),    inside).
% Show frames that were not read, and keep the zone: they do not say whose code runs.
zone_role_action(Zone,             unread,        show,              Zone).
% Leave the loader's untold last calls to its marker. Elsewhere they may hide the program's code.
zone_role_action(in(loading, Zone), untold,       absorb,            in(loading, Zone)).
zone_role_action(Zone,             untold,        bridge,            Zone).

% Only built-ins are left. Start afresh at a directive of a file that the program did
% not load itself, since the directive is the program.
zone_role_action(in(_, outside),   launcher,      restart(toplevel), launching).
% Keep one marker for all of the loader, and for a marker's predicates that call each other.
zone_role_action(in(loading, Zone), _,            absorb,            in(loading, Zone)).
zone_role_action(in(Marker, Zone), marks(Marker), absorb,            in(Marker, Zone)).
% Open a marker, and remember whether the program had begun.
zone_role_action(inside,           marks(Marker), mark(Marker),      in(Marker, inside)).
zone_role_action(in(_, Zone),      marks(Marker), mark(Marker),      in(Marker, Zone)).
zone_role_action(_,                marks(Marker), mark(Marker),      in(Marker, outside)).
% Charge the built-ins under a marker to it.
zone_role_action(in(Marker, Zone), _,             absorb,            in(Marker, Zone)).
% Charge a control construct that call/1 compiled to its caller, where it is written.
zone_role_action(Zone,             meta_call,     absorb,            Zone).
% Show the built-ins that the program calls, launchers included.
zone_role_action(inside,           _,             show,              inside).
% Drop what only launches the program, with the catch/3 and call/1 around its goal.
zone_role_action(_,                launcher,      restart(toplevel), launching).
zone_role_action(launching,        wrapper,       restart(toplevel), launching).
% Show any other built-in: it may be the goal itself.
zone_role_action(_,                _,             show,              outside).
