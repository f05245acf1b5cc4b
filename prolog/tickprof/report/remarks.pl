:- module(tickprof_remarks,
          [ remarks//3,                 % +View, +Options, +Seconds
            uncounted//1                % +Counts
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../stacks/frame', [frame_key/2, frame_place/2, frame_routine/2]).
:- use_module('../stacks/sums', [nodes_weight/2, samples_sum/3]).
:- use_module(text, [fitted/3, paragraph//3, percent/3]).

/** <module> What a reader must know to believe a view
*/

%!  remarks(+View:dict, +Options:list, +Seconds:float)// is det.

remarks(View, Options, Seconds) -->
    nothing_selected(View.rows, Options),
    hidden(View.hides),
    foldl(unusable_source, View.unusable),
    unplaced_ticks(View),
    loading(View.nodes, Seconds),
    shortened(View.nodes, Seconds),
    slow_lookup(View, Options, Seconds),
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

hidden(none) -->
    [].
hidden(builtins) -->
    remark("Built-ins are charged to their callers; hide(none) shows them.", []).
hidden(libraries) -->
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

loading(Nodes, Seconds) -->
    (   { marker_share(loading, Nodes, Seconds, Share), Share > 5 }
    ->  paragraph([fg(yellow)], "Loading code took ~1f% of the time, so a second run will differ.",
                  [Share])
    ;   []
    ).

shortened(Nodes, Seconds) -->
    (   { marker_share(gap, Nodes, Seconds, Share), Share > 0 }
    ->  remark("In ~1f% of the time the stack was so deep that its middle is left out.", [Share])
    ;   []
    ).

marker_share(Marker, Nodes, Seconds, Share) :-
    outermost(Nodes, Marker, Marked, []),
    nodes_weight(Marked, Time),
    percent(Time / 1.0e6, Seconds, Share).

outermost([], _, Marked, Marked).
outermost([Node|Nodes], Marker, Marked0, Marked) :-
    Node = node(Frame, _, Children),
    (   frame_key(Frame, Marker)
    ->  Marked0 = [Node|Marked1]
    ;   outermost(Children, Marker, Marked0, Marked1)
    ),
    outermost(Nodes, Marker, Marked1, Marked).

slow_lookup(View, Options, Seconds) -->
    (   { View.name-View.unit == flat-predicate,
          \+ memberchk(split(true), Options),
          member(Row, View.rows),
          _{select:Select, head:Head, self:Self, name:Name, ticks:Ticks} :< Row,
          Ticks >= 20, Select + Head > max(0.2 * Seconds, 0.8 * Self)
        }
    ->  { fitted(Name, 40, Shown) },
        remark("~s spends its time finding a clause that matches; split(true) shows it.", [Shown])
    ;   []
    ).
