:- module(tickprof_tally,
          [ tally_steps/3,              % :StepKey, +Nodes, -Tallies
            tally_samples/3             % :SamplesKey, +Nodes, -Tallies
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(hashtable), [ht_new/1, ht_get/3, ht_put/3, ht_pairs/2]).
:- use_module(steps, [step_memo/2]).

:- set_prolog_flag(optimise, true).

/** <module> Add up the time in a call tree, by key

A tally is tally(Label, Ticks, Self, Total), with times in microseconds. The
label is the one that came with the key's first occurrence.

The counters are changed in place, since a tree may have millions of nodes.
*/

:- meta_predicate
    tally_steps(3, +, -),
    tally_samples(3, +, -).

%!  tally_steps(:StepKey, +Nodes:list, -Tallies:list) is det.
%
%   call(StepKey, Step, Key, Label) gives each step a ground key. A key that
%   occurs again under itself adds to its total only once. Uses the memos.

tally_steps(StepKey, Nodes, Tallies) :-
    ht_new(Counters),
    nodes_time(Nodes, StepKey, Counters, 0, _),
    tallies(Counters, Tallies).

nodes_time([], _, _, Time, Time).
nodes_time([node(Step, Samples, Children)|Nodes], StepKey, Counters, Time0, Time) :-
    step_memo(Step, Counter),
    (   var(Counter)
    ->  call(StepKey, Step, Key, Label),
        counter(Counters, Key, Label, Counter)
    ;   true
    ),
    add_samples(Samples, Counter, 0, Self),
    % What the children add to this total is part of this node's time, so it is overwritten.
    arg(4, Counter, Before),
    nodes_time(Children, StepKey, Counters, Self, Own),
    Total is Before + Own,
    nb_setarg(4, Counter, Total),
    Time1 is Time0 + Own,
    nodes_time(Nodes, StepKey, Counters, Time1, Time).

add_samples([], _, Time, Time).
add_samples([samples(_, _, _, Ticks, Time)|Samples], Counter, Sum0, Sum) :-
    add(2, Counter, Ticks),
    add(3, Counter, Time),
    Sum1 is Sum0 + Time,
    add_samples(Samples, Counter, Sum1, Sum).

add(Field, Counter, More) :-
    arg(Field, Counter, Before),
    After is Before + More,
    nb_setarg(Field, Counter, After).

counter(Counters, Key, Label, Counter) :-
    (   ht_get(Counters, Key, Counter)
    ->  true
    ;   Counter = tally(Label, 0, 0, 0),
        ht_put(Counters, Key, Counter)
    ).

tallies(Counters, Tallies) :-
    ht_pairs(Counters, Pairs),
    maplist(arg(2), Pairs, Tallies).

%!  tally_samples(:SamplesKey, +Nodes:list, -Tallies:list) is det.
%
%   call(SamplesKey, Samples, Key, Label) gives each group of samples a ground
%   key, wherever it is in the tree. Totals equal self times.

tally_samples(SamplesKey, Nodes, Tallies) :-
    ht_new(Counters),
    nodes_samples(Nodes, SamplesKey, Counters),
    tallies(Counters, Tallies).

nodes_samples([], _, _).
nodes_samples([node(_, Samples, Children)|Nodes], SamplesKey, Counters) :-
    count_samples(Samples, SamplesKey, Counters),
    nodes_samples(Children, SamplesKey, Counters),
    nodes_samples(Nodes, SamplesKey, Counters).

count_samples([], _, _).
count_samples([Samples|More], SamplesKey, Counters) :-
    call(SamplesKey, Samples, Key, Label),
    counter(Counters, Key, Label, Counter),
    add_samples([Samples], Counter, 0, Time),
    add(4, Counter, Time),
    count_samples(More, SamplesKey, Counters).
