:- module(tickprof_remarks,
          [ remarks//3,                 % +View, +Options, +Scale
            uncounted//1                % +Counts
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../profile/measure', [weight_amount/3]).
:- use_module('../stacks/frame', [frame_key/2, frame_place/2, frame_routine/2]).
:- use_module('../stacks/samples', [samples_sum/3]).
:- use_module('../stacks/sums', [nodes_weight/2]).
:- use_module(text, [fitted/3, paragraph//3, percent/3]).

/** <module> What a reader must know to believe a view
*/

%!  remarks(+View:dict, +Options:list, +Scale:dict)// is det.

remarks(View, Options, Scale) -->
    nothing_selected(View.rows, Options),
    hidden_remark(View.hides),
    foldl(unusable_source, View.unusable),
    unplaced_ticks(View),
    loading_remark(View.nodes, Scale),
    deep_stack_remark(View.nodes, Scale),
    slow_lookup(View, Options, Scale),
    uncounted(View.counts).

%!  uncounted(+Counts:list(dict))// is det.

uncounted(Counts) -->
    { findall(Reason-Name, ( member(Count, Counts), _{uncounted:Reason, name:Name} :< Count ), All),
      sort(All, Sorted),
      group_pairs_by_key(Sorted, Groups)
    },
    foldl(uncounted_group, Groups).

uncounted_group(Reason-Names) -->
    { length(First, 20) },
    (   { append(First, [Next|Others], Names) }
    ->  { atomic_list_concat(First, ', ', List),
          length([Next|Others], More)
        },
        remark("Not counted (~w): ~w and ~D more.", [Reason, List, More])
    ;   { atomic_list_concat(Names, ', ', List) },
        remark("Not counted (~w): ~w.", [Reason, List])
    ).

remark(Format, Arguments) -->
    paragraph([faint], Format, Arguments).

nothing_selected(Rows, Options) -->
    (   { Rows == [], memberchk(focus(Indicator), Options) }
    ->  paragraph([fg(yellow)], "No sample was taken under ~q.", [Indicator])
    ;   []
    ).

hidden_remark(none) -->
    [].
hidden_remark(builtins) -->
    remark("Built-ins are charged to their callers; hide(none) shows them.", []).
hidden_remark(libraries) -->
    remark("Built-ins and libraries are charged to their callers; hide(none) shows them.", []).

unusable_source(Path-Why) -->
    { fitted(Path, 60, Shown),
      unusable_text(Why, Text)
    },
    paragraph([fg(yellow)], "~s ~s, so only the first lines of its clauses are known.",
              [Shown, Text]).

unusable_text(changed, "has changed since it was loaded").
unusable_text(unchecked, "could not be opened during the run").
unusable_text(gone, "is gone or cannot be read").

unplaced_ticks(View) -->
    (   { View.unit == line,
          foldl(add_unplaced, View.nodes, 0, Ticks),
          Ticks > 0
        }
    ->  remark("~D ticks are on a clause's first line because their goal is not known.", [Ticks])
    ;   []
    ).

add_unplaced(node(Frame, Samples, Children), Ticks0, Ticks) :-
    (   frame_place(Frame, none),
        frame_routine(Frame, Routine),
        get_dict(line, Routine, _)
    ->  samples_sum(Samples, More, _),
        Ticks1 is Ticks0 + More
    ;   Ticks1 = Ticks0
    ),
    foldl(add_unplaced, Children, Ticks1, Ticks).

loading_remark(Nodes, Scale) -->
    (   { marker_share(loading, Nodes, Scale, Share), Share > 5 }
    ->  paragraph([fg(yellow)], "Loading code took ~1f% of the ~w, so a second run will differ.",
                  [Share, Scale.measure.name])
    ;   []
    ).

deep_stack_remark(Nodes, Scale) -->
    (   { marker_share(gap, Nodes, Scale, Share), Share > 0 }
    ->  remark("In ~1f% of the ~w the stack was so deep that its middle is left out.",
               [Share, Scale.measure.name])
    ;   []
    ).

marker_share(Marker, Nodes, Scale, Share) :-
    outermost_marked(Nodes, Marker, Marked, []),
    nodes_weight(Marked, Weight),
    weight_amount(Scale.measure, Weight, Amount),
    percent(Amount, Scale.whole, Share).

outermost_marked([], _, Marked, Marked).
outermost_marked([Node|Nodes], Marker, Marked0, Marked) :-
    Node = node(Frame, _, Children),
    (   frame_key(Frame, Marker)
    ->  Marked0 = [Node|Marked1]
    ;   outermost_marked(Children, Marker, Marked0, Marked1)
    ),
    outermost_marked(Nodes, Marker, Marked1, Marked).

slow_lookup(View, Options, Scale) -->
    (   { View.name-View.unit-Scale.measure.name == flat-predicate-time,
          \+ memberchk(split(true), Options),
          member(Row, View.rows),
          _{select:Select, head:Head, self:Self, name:Name, ticks:Ticks} :< Row,
          Ticks >= 20, Select + Head > max(0.2 * Scale.whole, 0.8 * Self)
        }
    ->  { fitted(Name, 40, Shown) },
        remark("~s spends its time finding a clause that matches; split(true) shows it.", [Shown])
    ;   []
    ).
