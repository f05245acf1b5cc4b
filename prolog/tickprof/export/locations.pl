:- module(tickprof_locations,
          [ export_nodes/4,             % +Profile, +Unit, +Options, -Nodes
            numbered_stacks/4,          % +Unit, +Nodes, -Locations, -Stacks
            each_stack/3,               % +Stacks, -Path, -Samples
            thread_text/2,              % +Thread, -Text
            indices/2                   % +Keys, -Indices
          ]).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(assoc), [list_to_assoc/2]).
:- use_module(library(hashtable), [ht_get/3, ht_new/1, ht_pairs/2, ht_put/3, ht_size/2]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module(library(option), [option/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3, pairs_values/2]).
:- use_module('../stacks/routines', [routine_caption/2]).
:- use_module('../rows/flat', [unit_key/4]).
:- use_module('../stacks/frame', [frame_clause/2, frame_key/2, frame_memo/2, frame_routine/2]).
:- use_module('../stacks/nodes', [profile_nodes/6]).

/** <module> A call tree as exports want it: numbered locations, and each stack once

A location is a dict with `function`, a number that all locations of a routine share;
`routine`, that routine's caption; and `file` and `line` where they are known. Under the unit
`source`, it also has `placed` as in by(line), its routine's `class`, and its `clause` as
Path-FirstLine.
Locations and functions are numbered from 1.

A stack is stack(LocationNumber, Samples, Stacks).
*/

%!  export_nodes(+Profile, +Unit:oneof([predicate,line]), +Options:list, -Nodes:list) is det.

export_nodes(Profile, Unit, Options, Nodes) :-
    option(hide(Hide), Options, none),
    profile_nodes(Profile, Unit, Hide, Options, Nodes, _).

%!  numbered_stacks(+Unit:oneof([predicate,line,source]), +Nodes:list, -Locations:list(dict),
%!                  -Stacks:list) is det.
%
%   Uses up the memos of Nodes.

numbered_stacks(Unit, Nodes, Locations, Stacks) :-
    ht_new(Known),
    ht_new(Functions),
    merged(Nodes, numbering(Unit, Known, Functions), Stacks),
    ht_pairs(Known, Entries),
    pairs_values(Entries, Numbered),
    keysort(Numbered, Sorted),
    pairs_values(Sorted, Locations).

merged(Nodes, Numbering, Stacks) :-
    maplist(numbered(Numbering), Nodes, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(group_stack(Numbering), Groups, Stacks).

group_stack(Numbering, Number-Parts, stack(Number, Samples, Stacks)) :-
    pairs_keys_values(Parts, SampleLists, ChildLists),
    append(SampleLists, Samples),
    append(ChildLists, Children),
    merged(Children, Numbering, Stacks).

numbered(Numbering, node(Frame, Samples, Children), Number-(Samples-Children)) :-
    frame_memo(Frame, Number),
    (   var(Number)
    ->  location_number(Numbering, Frame, Number)
    ;   true
    ).

location_number(numbering(Unit, Known, Functions), Frame, Number) :-
    frame_key(Frame, RoutineKey),
    frame_fields(Unit, Frame, Fields),
    (   ht_get(Known, RoutineKey-Fields, Number-_)
    ->  true
    ;   next_number(Known, Number),
        (   ht_get(Functions, RoutineKey, Function)
        ->  true
        ;   next_number(Functions, Function),
            ht_put(Functions, RoutineKey, Function)
        ),
        frame_routine(Frame, Routine),
        routine_caption(Routine, Caption),
        dict_pairs(Location, location, [function-Function, routine-Caption|Fields]),
        ht_put(Known, RoutineKey-Fields, Number-Location)
    ).

frame_fields(source, Frame, Fields) =>
    frame_routine(Frame, Routine),
    row_fields(line, Frame, [file, line, placed], Own),
    Lined = [class-Routine.class|Own],
    (   frame_clause(Frame, clause(_, file(Path, _), First))
    ->  Fields = [clause-(Path-First)|Lined]
    ;   Fields = Lined
    ).
frame_fields(Unit, Frame, Fields) =>
    row_fields(Unit, Frame, [file, line], Fields).

row_fields(Unit, Frame, Keys, Fields) :-
    unit_key(Unit, Frame, _, Row),
    findall(Key-Value, ( member(Key, Keys), get_dict(Key, Row, Value) ), Fields).

next_number(Table, Number) :-
    ht_size(Table, Size),
    Number is Size + 1.

%!  each_stack(+Stacks:list, -Path:list(integer), -Samples:list) is nondet.
%
%   Path has the locations of a stack with samples, innermost first.

each_stack(Stacks, Path, Samples) :-
    each_stack(Stacks, [], Path, Samples).

each_stack(Stacks, Outer, Path, Samples) :-
    member(stack(Location, Own, Inner), Stacks),
    (   Own \== [],
        Path = [Location|Outer],
        Samples = Own
    ;   each_stack(Inner, [Location|Outer], Path, Samples)
    ).

%!  thread_text(+Thread, -Text:string) is det.

thread_text([], "<unknown>") :-
    !.
thread_text(Thread, Text) :-
    atom_string(Thread, Text).

%!  indices(+Keys:list, -Indices:assoc) is det.
%
%   Indices gives each of the distinct Keys its position, from 0.

indices(Keys, Indices) :-
    foldl(indexed, Keys, Pairs, 0, _),
    list_to_assoc(Pairs, Indices).

indexed(Key, Key-Index, Index, Next) :-
    Next is Index + 1.
