:- module(tickprof_steps,
          [ log_steps/2,                % +Log, -Steps
            marker_step/2,              % +Marker, -Step
            step_routine/2,             % +Step, -Routine
            step_clause/2,              % +Step, -Clause
            step_role/2,                % +Step, -Role
            step_memo/2                 % +Step, -Memo
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(foreign, ['$tickprof_table'/3]).
:- use_module(names).

/** <module> What each frame of a stack means

A step is one frame, in terms that mean the same in every log:

  - Its routine is a dict with `name` and `kind` as in a row, and `class`. For
    real code it has `predicate`, and `source` and `line` if they are known. The
    class is that of the module, or `marker` for what stands for no predicate.
  - Its clause is clause(Number, Source, Line), or `none`. Number may be 0.
  - Its role says what it does to the stack as shown; see predicate_role/3.
  - Its memo is a variable. Steps are shared between the nodes of a call tree,
    so a view that binds it works out each step only once.

A source is file(Path, Status), with the status that the log gives it.
*/

%!  step_routine(+Step, -Routine:dict) is det.
%!  step_clause(+Step, -Clause) is det.
%!  step_role(+Step, -Role:atom) is det.
%!  step_memo(+Step, -Memo) is det.

step_routine(step(Routine, _, _, _), Routine).
step_clause(step(_, Clause, _, _), Clause).
step_role(step(_, _, Role, _), Role).
step_memo(step(_, _, _, Memo), Memo).

%!  log_steps(+Log:dict, -Steps:compound) is det.
%
%   Steps has a new step for each frame of Log, as its argument of that number.

log_steps(Log, Steps) :-
    '$tickprof_table'(Log.replay, files, Files),
    '$tickprof_table'(Log.replay, predicates, Predicates),
    '$tickprof_table'(Log.replay, frames, Frames),
    map_table(predicate_routine(Files), Predicates, Routines),
    map_table(frame_step(Routines, Log.clauses, Files), Frames, Steps).

map_table(Goal, Table, Mapped) :-
    compound_name_arguments(Table, Name, Entries),
    maplist(Goal, Entries, MappedEntries),
    compound_name_arguments(Mapped, Name, MappedEntries).

predicate_routine(Files, predicate(Module, Name, Arity, Class, _, File, Line, _), Routine-Role) :-
    Predicate = Module:Name/Arity,
    predicate_text(Predicate, Text),
    predicate_role(Class, Predicate, Role),
    Unplaced = routine{name:Text, kind:code, class:Class, predicate:Predicate},
    (   arg(File, Files, Source)
    ->  Routine = Unplaced.put(_{source:Source, line:Line})
    ;   Routine = Unplaced
    ).

frame_step(Routines, Clauses, Files, Frame, Step) :-
    (   Frame = frame(Predicate, Code, _, _, _, _, _),
        arg(Predicate, Routines, Routine-Role)
    ->  code_clause(Code, Clauses, Files, Clause),
        Step = step(Routine, Clause, Role, _)
    ;   Frame == gap
    ->  marker_step(gap, Step)
    ;   marker_step(unknown, Step)
    ).

code_clause(Code, Clauses, Files, Clause) :-
    (   arg(Code, Clauses, clause(Number, File, Line)),
        arg(File, Files, Source)
    ->  Clause = clause(Number, Source, Line)
    ;   Clause = none
    ).

%!  marker_step(+Marker:atom, -Step) is det.
%
%   Step stands for something other than a predicate.

marker_step(Marker, step(routine{name:Name, kind:Kind, class:marker}, none, plain, _)) :-
    marker(Marker, Kind, Name).

marker(gc,        gc,        "<garbage collection>").
marker(shift,     shift,     "<stack shift>").
marker(clause_gc, clause_gc, "<clause collection>").
marker(atom_gc,   atom_gc,   "<atom collection>").
marker(profiler,  profiler,  "<profiler>").
marker(unknown,   unknown,   "<unknown>").
marker(toplevel,  code,      "<toplevel>").
marker(gap,       code,      "<frames left out>").

%!  predicate_role(+Class:atom, +Predicate, -Role:atom) is det.
%
%   Role is one of:
%
%     - goal: the profiler calls the user's goal through it
%     - profiler: the profiler's own code
%     - launcher: Prolog starts a query, a directive or a main goal through it
%     - wrapper: a launcher may put it around the goal
%     - system: any other built-in
%     - plain

predicate_role(goal, _, goal).
predicate_role(profiler, _, profiler).
predicate_role(user, _, plain).
predicate_role(library, _, plain).
predicate_role(system, Predicate, Role) :-
    (   system_role(Predicate, Special)
    ->  Role = Special
    ;   Role = system
    ).

system_role('$toplevel':_, launcher).
system_role(system:'$run_init_goal'/_, launcher).
system_role(system:'$run_main_init'/_, launcher).
system_role(system:'$execute_directive_3'/_, launcher).
system_role(_:'$wfs_call'/2, wrapper).
system_role(system:call/_, wrapper).
system_role(system:catch/3, wrapper).
system_role(system:catch_with_backtrace/3, wrapper).
