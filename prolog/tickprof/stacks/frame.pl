:- module(tickprof_frame,
          [ make_step/2,                % +Fields, -Step
            marker_step/2,              % +Marker, -Step
            step_at_line/3,             % +Step0, +Place, -Step
            step_routine/2,             % +Step, -Routine
            step_key/2,                 % +Step, -Key
            step_role/2,                % +Step, -Role
            step_clause/2,              % +Step, -Clause
            step_outline/2,             % +Step, -Outline
            step_activity/2,            % +Step, -Activity
            step_callee/2,              % +Step, -Callee
            step_place/2,               % +Step, -Place
            step_memo/2                 % +Step, -Memo
          ]).
:- use_module(routines, [marker_routine/2]).

/** <module> A step: one frame of a stack, in terms that mean the same in every log

  - routine: see routines.pl; `key` is the routine's
  - role: see predicate_role/3; or `counter`, for the wrapper of instrumented code
  - clause: clause(Number, Source, Line), or `none`. Number may be 0.
  - outline: that of the clause's text, or `none`
  - activity: Phase-Instruction. The phase is `unknown`, `select`, `head`, `body`
    or `call`; or `gone` for a frame that a last call has replaced.
  - callee: in the phase `call`, the `gone` step of what it called; else `none`
  - place: at(Line, Inner) if the goal's line is known, with the goals in its
    arguments; `head`; or `none`
  - memo: a variable. Steps are shared between the nodes of a call tree, so a
    view that binds it works out each step only once.
*/

%!  make_step(+Fields:dict, -Step) is det.

make_step(Fields, step(Routine, Key, Role, Clause, Outline, Activity, Callee, Place, _)) :-
    _{ routine:Routine, role:Role, clause:Clause, outline:Outline, activity:Activity,
       callee:Callee, place:Place
     } :< Fields,
    get_dict(key, Routine, Key).

%!  marker_step(+Marker:atom, -Step) is det.

marker_step(Marker, step(Routine, Marker, plain, none, none, unknown-none, none, none, _)) :-
    marker_routine(Marker, Routine).

%!  step_at_line(+Step0, +Place, -Step) is det.

step_at_line(step(Routine, Key, Role, Clause, Outline, Activity, Callee, _, _), Place,
             step(Routine, Key, Role, Clause, Outline, Activity, Callee, Place, _)).

%!  step_routine(+Step, -Routine:dict) is det.
%!  step_key(+Step, -Key) is det.
%!  step_role(+Step, -Role) is det.
%!  step_clause(+Step, -Clause) is det.
%!  step_outline(+Step, -Outline) is det.
%!  step_activity(+Step, -Activity:pair) is det.
%!  step_callee(+Step, -Callee) is det.
%!  step_place(+Step, -Place) is det.
%!  step_memo(+Step, -Memo) is det.

step_routine(step(Routine, _, _, _, _, _, _, _, _), Routine).
step_key(step(_, Key, _, _, _, _, _, _, _), Key).
step_role(step(_, _, Role, _, _, _, _, _, _), Role).
step_clause(step(_, _, _, Clause, _, _, _, _, _), Clause).
step_outline(step(_, _, _, _, Outline, _, _, _, _), Outline).
step_activity(step(_, _, _, _, _, Activity, _, _, _), Activity).
step_callee(step(_, _, _, _, _, _, Callee, _, _), Callee).
step_place(step(_, _, _, _, _, _, _, Place, _), Place).
step_memo(step(_, _, _, _, _, _, _, _, Memo), Memo).
