:- module(tickprof_graph,
          [ graph_view//2               % +Rows, +Seconds
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [reverse/2]).
:- use_module(table, [row_table//2, share_text/3]).

/** <module> The call graph: each entry between its parents and its children
*/

%!  graph_view(+Rows:list(dict), +Seconds:float)// is det.

graph_view(Rows, Seconds) -->
    { figures_text(["#", "total%", "self%", "total s"], Titles),
      phrase(entries(Rows, 1, Seconds), Entries)
    },
    row_table(Titles-"parents above, children below", Entries).

figures_text(Figures, Text) :-
    format(string(Text), "~t~w~5|~t~w~8+~t~w~7+~t~w~10+  ", Figures).

entries([], _, _) -->
    [].
entries([Row|Rows], Rank, Seconds) -->
    { reverse(Row.parents, Parents),    % so that the heaviest arcs lie nearest
      format(string(Index), "[~d]", [Rank]),
      Next is Rank + 1
    },
    [rule],
    foldl(entry(Seconds, "", "    "), Parents),
    entry(Seconds, Index, "", Row),
    (   { get_dict(members, Row, Members) }
    ->  foldl(entry(Seconds, "", "  = "), Members)
    ;   []
    ),
    foldl(entry(Seconds, "", "    "), Row.children),
    entries(Rows, Next, Seconds).

entry(Seconds, Index, Indentation, Row) -->
    { maplist(share_text(Seconds), [Row.total, Row.self], [Total, Self]),
      format(string(Time), "~3f", [Row.total]),
      figures_text([Index, Total, Self, Time], Figures),
      (   _{cycle:Cycle, predicate:_} :< Row
      ->  format(string(InCycle), " <cycle ~d>", [Cycle])
      ;   InCycle = ""
      ),
      (   get_dict(calls, Row, Calls)
      ->  format(string(Called), ", calls: ~d", [Calls])
      ;   Called = ""
      ),
      atomics_to_string([Indentation, Row.name, InCycle, Called], Name)
    },
    [entry(Figures, Name, Row)].
