:- module(tickprof_graph,
          [ graph_view//2               % +Rows, +Scale
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [reverse/2]).
:- use_module(columns, [columns_layout/5, row_figures/3]).
:- use_module(table, [row_table//2]).

/** <module> The call graph: each entry between its parents and its children
*/

%!  graph_view(+Rows:list(dict), +Scale:dict)// is det.

graph_view(Rows, Scale) -->
    { columns_layout([ column("#", plain(index), 5), column("total%", share(total), 8),
                       column("self%", share(self), 7), column("total", amount(total), 10)
                     ], Scale, Rows, Titles, Layout),
      phrase(entries(Rows, 1, Layout), Entries)
    },
    row_table(Titles-"parents above, children below", Entries).

entries([], _, _) -->
    [].
entries([Row|Rows], Rank, Layout) -->
    { reverse(Row.parents, Parents),    % so that the heaviest arcs lie nearest
      format(string(Index), "[~d]", [Rank]),
      Next is Rank + 1
    },
    [rule],
    foldl(entry(Layout, "", "    "), Parents),
    entry(Layout, Index, "", Row),
    (   { get_dict(members, Row, Members) }
    ->  foldl(entry(Layout, "", "  = "), Members)
    ;   []
    ),
    foldl(entry(Layout, "", "    "), Row.children),
    entries(Rows, Next, Layout).

entry(Layout, Index, Indentation, Row) -->
    { row_figures(Layout, Row.put(index, Index), Figures),
      (   _{cycle:Cycle, predicate:_} :< Row
      ->  format(string(InCycle), " <cycle ~d>", [Cycle])
      ;   InCycle = ""
      ),
      (   get_dict(calls, Row, Calls)
      ->  format(string(Called), ", calls: ~d", [Calls])
      ;   get_dict(arc_calls, Row, Calls)
      ->  format(string(Called), ", calls on this arc: ~d", [Calls])
      ;   Called = ""
      ),
      string_concat(InCycle, Called, Note),
      Name = indented(Indentation, noted(Row.name, Note))
    },
    [entry(Figures, Name, Row)].
