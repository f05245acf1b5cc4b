:- module(tickprof_sums,
          [ sums_by_frame/3,            % :FrameKey, +Nodes, -Rows
            sums_by_samples/3,          % :SamplesKey, +Nodes, -Rows
            is_collection/1,            % +Kind
            nodes_weight/2,             % +Nodes, -Weight
            sums_row/5                  % +Caption, +Ticks, +Self, +Total, -Row
          ]).
:- use_module(library(hashtable), [ht_new/1, ht_get/3, ht_put/3, ht_gen/3]).
:- use_module(frame, [frame_key/2, frame_memo/2]).
:- use_module(samples, [samples_phase_sum/4, samples_sum/3]).

:- set_prolog_flag(optimise, true).

/** <module> Add up the weights in a call tree, by key

Each key gives a row: the caption that came with its first occurrence, and its
sums, which are weights.

A sum is sum(Caption, Ticks, Self, Total, Select, Head, Body, Collection). It is
changed in place, since a tree may have millions of nodes.
*/

:- meta_predicate
    sums_by_frame(3, +, -),
    sums_by_samples(3, +, -).

%!  sums_by_frame(:FrameKey, +Nodes:list, -Rows:list(pair)) is det.
%
%   Rows are Key-Row. call(FrameKey, Frame, Key, Caption) gives each frame a ground
%   key. A key that occurs again under itself adds to its total only once. If the caption
%   has the key `gc`, that gets the collection and stack shifts directly under those frames.

sums_by_frame(FrameKey, Nodes, Rows) :-
    findall(Key-Row,                    % which also frees the memos again
            ( ht_new(Sums),
              add_up_nodes(Nodes, root, FrameKey, Sums, 0, _),
              ht_gen(Sums, Key, Sum),
              plain_row(Sum, Plain),
              with_phases(Sum, Plain, Phased),
              with_collection(Sum, Phased, Row)
            ),
            Rows).

add_up_nodes([], _, _, _, Weight, Weight).
add_up_nodes([node(Frame, Samples, Children)|Nodes], Caller, FrameKey, Sums, Weight0, Weight) :-
    frame_memo(Frame, Sum),
    (   var(Sum)
    ->  call(FrameKey, Frame, Key, Caption),
        key_sum(Sums, Key, Caption, Sum)
    ;   true
    ),
    add_samples(Samples, Sum, 0, Self),
    % Overwrite what the children add to this total. It is part of this node's weight, and
    % a recursive call would count twice.
    arg(4, Sum, Before),
    add_up_nodes(Children, Sum, FrameKey, Sums, Self, Own),
    Total is Before + Own,
    nb_setarg(4, Sum, Total),
    frame_key(Frame, Routine),
    (   is_collection(Routine), Caller \== root
    ->  add(8, Caller, Own)
    ;   true
    ),
    Weight1 is Weight0 + Own,
    add_up_nodes(Nodes, Caller, FrameKey, Sums, Weight1, Weight).

%!  is_collection(+Kind) is semidet.
%
%   Kind is the key, and the kind, of a marker whose weight counts in `gc`.

is_collection(gc).
is_collection(shift).

add_samples([], _, Weight, Weight).
add_samples([Group|Samples], Sum, Self0, Self) :-
    samples_phase_sum(Group, Phase, Ticks, Weight),
    Sum = sum(_, Ticks0, Weight0, _, _, _, _, _),
    Ticks1 is Ticks0 + Ticks,
    Weight1 is Weight0 + Weight,
    nb_setarg(2, Sum, Ticks1),
    nb_setarg(3, Sum, Weight1),
    (   phase_field(Phase, Field)
    ->  add(Field, Sum, Weight)
    ;   true
    ),
    Self1 is Self0 + Weight,
    add_samples(Samples, Sum, Self1, Self).

phase_field(select, 5).
phase_field(head, 6).
phase_field(body, 7).
phase_field(call, 7).

add(Field, Sum, More) :-
    arg(Field, Sum, Before),
    After is Before + More,
    nb_setarg(Field, Sum, After).

key_sum(Sums, Key, Caption, Sum) :-
    (   ht_get(Sums, Key, Sum)
    ->  true
    ;   Sum = sum(Caption, 0, 0, 0, 0, 0, 0, 0),
        ht_put(Sums, Key, Sum)
    ).

plain_row(sum(Caption, Ticks, Self, Total, _, _, _, _), Row) :-
    sums_row(Caption, Ticks, Self, Total, Row).

with_phases(sum(Caption, _, _, _, Select, Head, Body, _), Plain, Row) :-
    (   get_dict(predicate, Caption, _)
    ->  put_dict(_{select:Select, head:Head, body:Body}, Plain, Row)
    ;   Row = Plain
    ).

with_collection(sum(Caption, _, _, _, _, _, _, Collection), Row0, Row) :-
    (   get_dict(gc, Caption, _)
    ->  put_dict(gc, Row0, Collection, Row)
    ;   Row = Row0
    ).

%!  sums_row(+Caption:dict, +Ticks:nonneg, +Self:nonneg, +Total:nonneg, -Row:dict) is det.

sums_row(Caption, Ticks, Self, Total, Row) :-
    put_dict(_{ticks:Ticks, self:Self, total:Total}, Caption, Row).

%!  sums_by_samples(:SamplesKey, +Nodes:list, -Rows:list(pair)) is det.
%
%   Rows are Key-Row. call(SamplesKey, Samples, Key, Caption) gives each group of
%   samples a ground key, wherever it is in the tree. Totals equal self weights.

sums_by_samples(SamplesKey, Nodes, Rows) :-
    findall(Key-Row,
            ( ht_new(Sums),
              nodes_samples(Nodes, SamplesKey, Sums),
              ht_gen(Sums, Key, Sum),
              plain_row(Sum, Row)
            ),
            Rows).

nodes_samples([], _, _).
nodes_samples([node(_, Samples, Children)|Nodes], SamplesKey, Sums) :-
    add_up_samples(Samples, SamplesKey, Sums),
    nodes_samples(Children, SamplesKey, Sums),
    nodes_samples(Nodes, SamplesKey, Sums).

add_up_samples([], _, _).
add_up_samples([Samples|More], SamplesKey, Sums) :-
    call(SamplesKey, Samples, Key, Caption),
    key_sum(Sums, Key, Caption, Sum),
    add_samples([Samples], Sum, 0, Weight),
    add(4, Sum, Weight),
    add_up_samples(More, SamplesKey, Sums).

%!  nodes_weight(+Nodes:list, -Weight:nonneg) is det.

nodes_weight(Nodes, Weight) :-
    nodes_weight(Nodes, 0, Weight).

nodes_weight([], Weight, Weight).
nodes_weight([node(_, Samples, Children)|Nodes], Weight0, Weight) :-
    samples_sum(Samples, _, Own),
    Weight1 is Weight0 + Own,
    nodes_weight(Children, Weight1, Weight2),
    nodes_weight(Nodes, Weight2, Weight).
