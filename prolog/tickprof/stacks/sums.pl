:- module(tickprof_sums,
          [ tally_steps/3,              % :StepKey, +Nodes, -Rows
            tally_samples/3,            % :SamplesKey, +Nodes, -Rows
            samples_sum/3,              % +Samples, -Ticks, -Weight
            nodes_time/2,               % +Nodes, -Weight
            measured/5                  % +Label, +Ticks, +Self, +Total, -Row
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(hashtable), [ht_new/1, ht_get/3, ht_put/3, ht_gen/3]).
:- use_module(frame, [step_memo/2]).

:- set_prolog_flag(optimise, true).

/** <module> Add up the weights in a call tree, by key

Each key gives a row: the label that came with its first occurrence, and its
sums, which are weights.

A counter is counter(Label, Ticks, Self, Total, Select, Head, Body). It is changed
in place, since a tree may have millions of nodes.
*/

:- meta_predicate
    tally_steps(3, +, -),
    tally_samples(3, +, -).

%!  tally_steps(:StepKey, +Nodes:list, -Rows:list(pair)) is det.
%
%   Rows are Key-Row. call(StepKey, Step, Key, Label) gives each step a ground
%   key. A key that occurs again under itself adds to its total only once.

tally_steps(StepKey, Nodes, Rows) :-
    findall(Key-Row,                    % which also frees the memos again
            ( ht_new(Counters),
              count_nodes(Nodes, StepKey, Counters, 0, _),
              ht_gen(Counters, Key, Counter),
              counter_row(Counter, Plain),
              with_phases(Counter, Plain, Row)
            ),
            Rows).

count_nodes([], _, _, Weight, Weight).
count_nodes([node(Step, Samples, Children)|Nodes], StepKey, Counters, Weight0, Weight) :-
    step_memo(Step, Counter),
    (   var(Counter)
    ->  call(StepKey, Step, Key, Label),
        counter(Counters, Key, Label, Counter)
    ;   true
    ),
    add_samples(Samples, Counter, 0, Self),
    % What the children add to this total is part of this node's weight, so it is overwritten.
    arg(4, Counter, Before),
    count_nodes(Children, StepKey, Counters, Self, Own),
    Total is Before + Own,
    nb_setarg(4, Counter, Total),
    Weight1 is Weight0 + Own,
    count_nodes(Nodes, StepKey, Counters, Weight1, Weight).

add_samples([], _, Weight, Weight).
add_samples([samples(_, _, _, _, Phase-_, Ticks, Weight)|Samples], Counter, Sum0, Sum) :-
    add(2, Counter, Ticks),
    add(3, Counter, Weight),
    (   phase_field(Phase, Field)
    ->  add(Field, Counter, Weight)
    ;   true
    ),
    Sum1 is Sum0 + Weight,
    add_samples(Samples, Counter, Sum1, Sum).

phase_field(select, 5).
phase_field(head, 6).
phase_field(body, 7).
phase_field(call, 7).

add(Field, Counter, More) :-
    arg(Field, Counter, Before),
    After is Before + More,
    nb_setarg(Field, Counter, After).

counter(Counters, Key, Label, Counter) :-
    (   ht_get(Counters, Key, Counter)
    ->  true
    ;   Counter = counter(Label, 0, 0, 0, 0, 0, 0),
        ht_put(Counters, Key, Counter)
    ).

counter_row(counter(Label, Ticks, Self, Total, _, _, _), Row) :-
    measured(Label, Ticks, Self, Total, Row).

with_phases(counter(Label, _, _, _, Select, Head, Body), Plain, Row) :-
    (   get_dict(predicate, Label, _)
    ->  put_dict(_{select:Select, head:Head, body:Body}, Plain, Row)
    ;   Row = Plain
    ).

%!  measured(+Label:dict, +Ticks:nonneg, +Self:nonneg, +Total:nonneg, -Row:dict) is det.

measured(Label, Ticks, Self, Total, Row) :-
    put_dict(_{ticks:Ticks, self:Self, total:Total}, Label, Row).

%!  tally_samples(:SamplesKey, +Nodes:list, -Rows:list(pair)) is det.
%
%   Rows are Key-Row. call(SamplesKey, Samples, Key, Label) gives each group of
%   samples a ground key, wherever it is in the tree. Totals equal self weights.

tally_samples(SamplesKey, Nodes, Rows) :-
    findall(Key-Row,
            ( ht_new(Counters),
              nodes_samples(Nodes, SamplesKey, Counters),
              ht_gen(Counters, Key, Counter),
              counter_row(Counter, Row)
            ),
            Rows).

nodes_samples([], _, _).
nodes_samples([node(_, Samples, Children)|Nodes], SamplesKey, Counters) :-
    count_samples(Samples, SamplesKey, Counters),
    nodes_samples(Children, SamplesKey, Counters),
    nodes_samples(Nodes, SamplesKey, Counters).

count_samples([], _, _).
count_samples([Samples|More], SamplesKey, Counters) :-
    call(SamplesKey, Samples, Key, Label),
    counter(Counters, Key, Label, Counter),
    add_samples([Samples], Counter, 0, Weight),
    add(4, Counter, Weight),
    count_samples(More, SamplesKey, Counters).

%!  samples_sum(+Samples:list, -Ticks:nonneg, -Weight:nonneg) is det.

samples_sum(Samples, Ticks, Weight) :-
    samples_sum(Samples, 0, Ticks, 0, Weight).

samples_sum([], Ticks, Ticks, Weight, Weight).
samples_sum([samples(_, _, _, _, _, MoreTicks, MoreWeight)|Samples], Ticks0, Ticks, Weight0, Weight) :-
    Ticks1 is Ticks0 + MoreTicks,
    Weight1 is Weight0 + MoreWeight,
    samples_sum(Samples, Ticks1, Ticks, Weight1, Weight).

%!  nodes_time(+Nodes:list, -Weight:nonneg) is det.

nodes_time(Nodes, Weight) :-
    foldl(add_node_weight, Nodes, 0, Weight).

add_node_weight(node(_, Samples, Children), Weight0, Weight) :-
    samples_sum(Samples, 0, _, Weight0, Weight1),
    foldl(add_node_weight, Children, Weight1, Weight).
