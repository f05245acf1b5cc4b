:- module(tickprof_frame,
          [ new_frame/2,                % +Fields, -Frame
            marker_frame/2,             % +Marker, -Frame
            frame_at_line/3,            % +Frame0, +Place, -Frame
            frame_as_nth/3,             % +Frame0, +Nth, -Frame
            frame_with_lookup/3,        % +Frame0, +Lookup, -Frame
            frame_routine/2,            % +Frame, -Routine
            frame_key/2,                % +Frame, -Key
            frame_role/2,               % +Frame, -Role
            frame_clause/2,             % +Frame, -Clause
            frame_outline/2,            % +Frame, -Outline
            frame_activity/2,           % +Frame, -Activity
            frame_callee/2,             % +Frame, -Callee
            frame_place/2,              % +Frame, -Place
            frame_nth/2,                % +Frame, -Nth
            frame_placed/2,             % +Frame, -Placed
            frame_path_line/3,          % +Frame, -Path, -Line
            frame_memo/2                % +Frame, -Memo
          ]).
:- use_module(routines, [marker_routine/2]).

/** <module> A frame of a stack, in terms that mean the same in every log

  - routine: see routines.pl; `key` is the routine's
  - role: see predicate_role/3; `counter`, for the wrapper of instrumented code;
    `unread`, where it stands for frames that the sample does not have; or `untold`, for
    `<last calls>`
  - clause: clause(Number, Source, Line), or `none`. Number may be 0.
  - outline: that of the clause's text, or `none`
  - activity: Phase-Instruction. The phase is `unknown`, `select`, `head`, `body`
    or `call`; `replaced` for a frame that a last call has replaced; or `gone` for one
    that only its caller's code names.
  - callee: in the phase `call`, the `gone` frame of what it called; else `none`
  - place: at(Line, Inner) if the goal's line is known, with the goals in its
    arguments; `head`; or `none`
  - nth: K/N if it is the Kth of the N calls of its predicate in a meta-called control
    structure that is still on the stack, with 0/0 if they were not counted; else `none`
  - memo: a variable. Frames are shared between the nodes of a call tree, so a
    view that binds it works out each frame only once.
*/

%!  new_frame(+Fields:dict, -Frame) is det.

new_frame(Fields, frame(Routine, Key, Role, Clause, Outline, Activity, Callee, Place, none, _)) :-
    _{ routine:Routine, role:Role, clause:Clause, outline:Outline, activity:Activity,
       callee:Callee, place:Place
     } :< Fields,
    get_dict(key, Routine, Key).

%!  marker_frame(+Marker:atom, -Frame) is det.

marker_frame(Marker, Frame) :-
    Frame = frame(Routine, Marker, Role, none, none, unknown-none, none, none, none, _),
    marker_routine(Marker, Routine),
    (   memberchk(Marker, [gap, unknown])
    ->  Role = unread
    ;   Marker == untold
    ->  Role = untold
    ;   Role = plain
    ).

%!  frame_at_line(+Frame0, +Place, -Frame) is det.

frame_at_line(frame(Routine, Key, Role, Clause, Outline, Activity, Callee, _, Nth, _), Place,
              frame(Routine, Key, Role, Clause, Outline, Activity, Callee, Place, Nth, _)).

%!  frame_as_nth(+Frame0, +Nth, -Frame) is det.

frame_as_nth(frame(Routine, Key, Role, Clause, Outline, Activity, Callee, Place, _, _), Nth,
             frame(Routine, Key, Role, Clause, Outline, Activity, Callee, Place, Nth, _)).

%!  frame_with_lookup(+Frame0, +Lookup:dict, -Frame) is det.

frame_with_lookup(Frame0, Lookup, Frame) :-
    Frame0 =.. [frame, Routine0|Fields],
    put_dict(lookup, Routine0, Lookup, Routine),
    Frame =.. [frame, Routine|Fields].

%!  frame_placed(+Frame, -Placed:oneof([line,selection,clause,predicate])) is det.
%
%   How finely the position of a predicate's frame is known.

frame_placed(frame(_, _, _, Clause, _, Phase-_, _, Place, _, _), Placed) :-
    (   Phase == select
    ->  Placed = selection
    ;   Clause == none
    ->  Placed = predicate
    ;   Place == none
    ->  Placed = clause
    ;   Placed = line
    ).

%!  frame_path_line(+Frame, -Path:atom, -Line:integer) is semidet.
%
%   The line of Frame's goal, or else the first of its clause. Fails if it is in no clause.

frame_path_line(Frame, Path, Line) :-
    frame_clause(Frame, clause(_, file(Path, _), First)),
    (   frame_place(Frame, at(Goal, _))
    ->  Line = Goal
    ;   Line = First
    ).

%!  frame_routine(+Frame, -Routine) is det.
%!  frame_key(+Frame, -Key) is det.
%!  frame_role(+Frame, -Role) is det.
%!  frame_clause(+Frame, -Clause) is det.
%!  frame_outline(+Frame, -Outline) is det.
%!  frame_activity(+Frame, -Activity) is det.
%!  frame_callee(+Frame, -Callee) is det.
%!  frame_place(+Frame, -Place) is det.
%!  frame_nth(+Frame, -Nth) is det.
%!  frame_memo(+Frame, -Memo) is det.

frame_routine(frame(Routine, _, _, _, _, _, _, _, _, _), Routine).
frame_key(frame(_, Key, _, _, _, _, _, _, _, _), Key).
frame_role(frame(_, _, Role, _, _, _, _, _, _, _), Role).
frame_clause(frame(_, _, _, Clause, _, _, _, _, _, _), Clause).
frame_outline(frame(_, _, _, _, Outline, _, _, _, _, _), Outline).
frame_activity(frame(_, _, _, _, _, Activity, _, _, _, _), Activity).
frame_callee(frame(_, _, _, _, _, _, Callee, _, _, _), Callee).
frame_place(frame(_, _, _, _, _, _, _, Place, _, _), Place).
frame_nth(frame(_, _, _, _, _, _, _, _, Nth, _), Nth).
frame_memo(frame(_, _, _, _, _, _, _, _, _, Memo), Memo).
