:- module(tickprof_resolve,
          [ log_frames/4                 % +Log, +Classes, -Frames, -Unusable
          ]).
:- use_module(library(apply), [include/3, maplist/3, maplist/4]).
:- use_module(library(assoc), [get_assoc/3]).
:- use_module(library(lists), [member/2]).
:- use_module(unwrap, [unwrapped_predicates/4]).
:- use_module(generated, [generated/2]).
:- use_module('../profile/profile', [log_files/2, log_table/3]).
:- use_module(roles, [predicate_role/3]).
:- use_module(routines, [clause_routine/4, table_routines/4]).
:- use_module(frame, [new_frame/2, marker_frame/2, frame_role/2, frame_routine/2]).
:- autoload(goal_lines, [goal_place/5, last_call_place/2]).
:- autoload('../source/outlines', [read_outlines/3, outlines_at/4]).

/** <module> Turn the frames of a log into frames
*/

%!  log_frames(+Log:dict, +Classes:list(atom), -Frames:compound, -Unusable:list(pair)) is det.
%
%   Frames has a new frame for each frame of Log, as its argument of that number.
%   The source is read for the code of the given Classes, and where generated
%   code needs it for its name. Unusable is as for read_outlines/3.

log_frames(Log, Classes, Frames, Unusable) :-
    maplist(log_table(Log), [predicates, points, counts], [Logged, Points, Counts]),
    log_files(Log, Files),
    unwrapped_predicates(Logged, Counts, Predicates, Wrappers),
    Tables = tables(Files, Predicates, Log.clauses, Points),
    findall(Position, wanted_position(Tables, Classes, Position), Positions),
    (   Positions == []
    ->  Outlines = none, Unusable = []
    ;   read_outlines(Positions, Outlines, Unusable)
    ),
    compound_name_arguments(Predicates, _, PredicateList),
    table_routines(PredicateList, Files, owner(Tables, Outlines), Routines),
    maplist(predicate_entry(Files, Outlines), PredicateList, Routines, EntryList),
    compound_name_arguments(Entries, entries, EntryList),
    compound_name_arguments(Points, _, PointList),
    maplist(point_frame(Tables, Entries, Wrappers, Outlines), PointList, FrameList),
    compound_name_arguments(Frames, frames, FrameList).

wanted_position(tables(Files, Predicates, Clauses, Points), Classes, Source-Line) :-
    (   arg(_, Predicates, Predicate),
        Predicate = predicate(_, _, _, _, Flags, File, Line, _),
        (   memberchk(single, Flags),
            needs_source(Predicate, Classes)
        ->  true
        ;   predicate_origin(Predicate, expanded(_))
        )
    ;   arg(_, Points, point(Number, Code, _, _, _, _, _)),
        arg(Code, Clauses, clause(_, File, Line)),
        arg(Number, Predicates, Predicate),
        needs_source(Predicate, Classes)
    ),
    arg(File, Files, Source).

needs_source(predicate(_, Name, _, Class, _, _, _, _), Classes) :-
    ( memberchk(Class, Classes) ; Name == 'unit body' ),
    !.

predicate_origin(predicate(Module, Name, Arity, _, _, _, _, _), Origin) :-
    generated(Module:Name/Arity, Origin).

outlines(none, _, _, []) :-
    !.
outlines(Outlines, Source, Line, List) :-
    outlines_at(Outlines, Source, Line, List).

% The source says whose clause is on a line. Without it, the log may.
owner(_, Outlines, Source, Line, Indicator) :-
    outlines(Outlines, Source, Line, [outline(Indicator, _, _, _)|_]),
    !.
owner(tables(Files, Predicates, Clauses, Points), _, Source, Line, Name/Arity) :-
    arg(_, Points, point(Number, Code, _, _, _, _, _)),
    arg(Code, Clauses, clause(_, File, Line)),
    arg(File, Files, Source),
    arg(Number, Predicates, Predicate),
    \+ predicate_origin(Predicate, _),
    Predicate = predicate(_, Name, Arity, _, _, _, _, _),
    !.

% An entry is entry(Name/Arity, Gone): the name in the VM, and the frame for its replaced frame.
predicate_entry(Files, Outlines, Predicate, Routine, entry(Name/Arity, Gone)) :-
    Predicate = predicate(Module, Name, Arity, Class, Flags, File, Line, _),
    predicate_role(Class, Module:Name/Arity, Role),
    (   memberchk(single, Flags),
        arg(File, Files, Source)
    ->  Clause = clause(1, Source, Line)
    ;   Clause = none
    ),
    clause_fields(Routine, Name/Arity, Clause, Outlines, Fields),
    (   Fields.outline == none
    ->  Place = none
    ;   last_call_place(Fields.outline, Place)
    ),
    new_frame(Fields.put(_{role:Role, activity:gone-none, callee:none, place:Place}), Gone).

clause_fields(Routine0, Indicator, Clause, Outlines, Fields) :-
    (   Clause = clause(_, Source, Line),
        \+ get_dict(origin, Routine0, constraint(_))
    ->  outlines(Outlines, Source, Line, Candidates),
        clause_routine(Routine0, Clause, Candidates, Routine),
        own_outline(Routine, Indicator, Candidates, Outline),
        Fields = _{routine:Routine, clause:Clause, outline:Outline}
    ;   Fields = _{routine:Routine0, clause:none, outline:none}
    ).

% Under term expansion, the text on a clause's line may be anything.
own_outline(Routine, Indicator, Candidates, Outline) :-
    (   get_dict(origin, Routine, Origin),
        ( Origin = tests(_) ; Origin = expanded(_) )
    ->  Own = Candidates
    ;   include(is_outline_of(Indicator), Candidates, Own)
    ),
    (   Own = [Outline]
    ->  true
    ;   Outline = none
    ).

is_outline_of(Indicator, outline(Indicator, _, _, _)).

point_frame(tables(Files, _, Clauses, _), Entries, Wrappers, Outlines, Point, Frame) :-
    (   Point = point(Predicate, Code, Phase, _, _, _, _),
        arg(Predicate, Entries, entry(Indicator, Gone))
    ->  (   Phase == called
        ->  Frame = Gone
        ;   get_assoc(Predicate, Wrappers, _)
        ->  wrapper_frame(Gone, Frame)
        ;   frame_routine(Gone, Routine),
            frame_role(Gone, Role),
            code_clause(Code, Clauses, Files, Clause),
            clause_fields(Routine, Indicator, Clause, Outlines, Fields),
            site_fields(Point, Entries, Fields, Site),
            new_frame(Fields.put(Site).put(role, Role), Frame)
        )
    ;   Point == gap
    ->  marker_frame(gap, Frame)
    ;   marker_frame(unknown, Frame)
    ).

wrapper_frame(Gone, Frame) :-
    frame_routine(Gone, Routine),
    new_frame(_{ routine:Routine, role:counter, clause:none, outline:none, activity:body-none,
                 callee:none, place:none
               }, Frame).

code_clause(Code, Clauses, Files, Clause) :-
    (   arg(Code, Clauses, clause(Number, File, Line)),
        arg(File, Files, Source)
    ->  Clause = clause(Number, Source, Line)
    ;   Clause = none
    ).

site_fields(point(_, _, Phase, Instruction, Goal, Ordinal, Occurrences), Entries, Fields,
            _{activity:Phase-Instruction, callee:Callee, place:Place}) :-
    (   Phase == call,
        arg(Goal, Entries, entry(_, Gone)),
        frame_role(Gone, Role),
        \+ member(Role, [goal, profiler, launcher])
    ->  Callee = Gone
    ;   Callee = none
    ),
    (   memberchk(Phase, [select, head])
    ->  Place = head
    ;   Fields.outline \== none,
        arg(Goal, Entries, entry(Indicator, _))
    ->  goal_place(Fields.routine, Fields.outline, Indicator, Ordinal/Occurrences, Place)
    ;   Place = none
    ).
