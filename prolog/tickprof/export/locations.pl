:- module(tickprof_locations,
          [ export_nodes/4,             % +Profile, +Unit, +Options, -Nodes
            numbered_stacks/4,          % +Unit, +Nodes, -Frames, -Stacks
            each_stack/3,               % +Stacks, -Path, -Samples
            thread_sums/2,              % +Samples, -Sums
            thread_text/2,              % +Thread, -Text
            indices/2                   % +Keys, -Indices
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(assoc), [list_to_assoc/2]).
:- use_module(library(hashtable), [ht_get/3, ht_new/1, ht_pairs/2, ht_put/3, ht_size/2]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module(library(option), [option/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3, pairs_values/2]).
:- use_module('../stacks/routines', [routine_label/2]).
:- use_module('../rows/flat', [unit_key/4]).
:- use_module('../stacks/frame', [step_key/2, step_memo/2, step_routine/2]).
:- use_module('../stacks/sums', [samples_sum/3]).
:- use_module('../rows/views', [profile_nodes/6]).

/** <module> A call tree as exports want it: numbered frames, and each stack once

A frame is a dict with `function`, a number that all frames of a routine share;
`routine`, that routine's label; and `file` and `line` where they are known.
Frames and functions are numbered from 1.

A stack is stack(FrameNumber, Samples, Stacks).
*/

%!  export_nodes(+Profile, +Unit:oneof([predicate,line]), +Options:list, -Nodes:list) is det.

export_nodes(Profile, Unit, Options, Nodes) :-
    option(hide(Hide), Options, none),
    profile_nodes(Profile, Unit, Hide, Options, Nodes, _).

%!  numbered_stacks(+Unit:atom, +Nodes:list, -Frames:list(dict), -Stacks:list) is det.
%
%   Uses up the memos of Nodes.

numbered_stacks(Unit, Nodes, Frames, Stacks) :-
    ht_new(Known),
    ht_new(Functions),
    merged(Nodes, numbering(Unit, Known, Functions), Stacks),
    ht_pairs(Known, Entries),
    pairs_values(Entries, Numbered),
    keysort(Numbered, Sorted),
    pairs_values(Sorted, Frames).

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

numbered(Numbering, node(Step, Samples, Children), Number-(Samples-Children)) :-
    step_memo(Step, Number),
    (   var(Number)
    ->  frame_number(Numbering, Step, Number)
    ;   true
    ).

frame_number(numbering(Unit, Known, Functions), Step, Number) :-
    step_key(Step, RoutineKey),
    unit_key(Unit, Step, PlaceKey, Placed),
    (   ht_get(Known, RoutineKey-PlaceKey, Number-_)
    ->  true
    ;   next_number(Known, Number),
        (   ht_get(Functions, RoutineKey, Function)
        ->  true
        ;   next_number(Functions, Function),
            ht_put(Functions, RoutineKey, Function)
        ),
        step_routine(Step, Routine),
        routine_label(Routine, Label),
        foldl(copy_key(Placed), [file, line], frame{function:Function, routine:Label}, Frame),
        ht_put(Known, RoutineKey-PlaceKey, Number-Frame)
    ).

next_number(Table, Number) :-
    ht_size(Table, Size),
    Number is Size + 1.

copy_key(From, Key, To0, To) :-
    (   get_dict(Key, From, Value)
    ->  To = To0.put(Key, Value)
    ;   To = To0
    ).

%!  each_stack(+Stacks:list, -Path:list(integer), -Samples:list) is nondet.
%
%   Path has the frames of a stack with samples, innermost first.

each_stack(Stacks, Path, Samples) :-
    each_stack(Stacks, [], Path, Samples).

each_stack(Stacks, Outer, Path, Samples) :-
    member(stack(Frame, Own, Inner), Stacks),
    (   Own \== [],
        Path = [Frame|Outer],
        Samples = Own
    ;   each_stack(Inner, [Frame|Outer], Path, Samples)
    ).

%!  thread_sums(+Samples:list, -Sums:list(compound)) is det.
%
%   Sums has sum(Thread, Ticks, Weight) for each thread, named by a string.

thread_sums(Samples, Sums) :-
    maplist(thread_pair, Samples, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(thread_sum, Groups, Sums).

thread_pair(Samples, Thread-Samples) :-
    arg(1, Samples, Thread).

thread_sum(Thread-Samples, sum(Text, Ticks, Weight)) :-
    thread_text(Thread, Text),
    samples_sum(Samples, Ticks, Weight).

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
