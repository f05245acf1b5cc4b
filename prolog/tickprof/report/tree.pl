:- module(tickprof_tree,
          [ tree_view//2                % +Rows, +Scale
          ]).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(columns, [columns_layout/5, row_figures/3]).
:- use_module(table, [row_table//2]).

/** <module> The call tree, indented
*/

% Deeper levels start again at the margin, so that names keep their room.
levels_per_page(16).

%!  tree_view(+Rows:list(dict), +Scale:dict)// is det.

tree_view(Rows, Scale) -->
    { columns_layout([ column("total%", share(total), 6), column("self%", share(self), 7),
                       column("total", amount(total), 10)
                     ], Scale, Rows, Titles, Layout),
      exclude(is_negligible_sum(Scale.whole), Rows, Shown),
      maplist(entry(Layout), Shown, Entries)
    },
    row_table(Titles-"predicate", Entries).

is_negligible_sum(Whole, Row) :-
    get_dict(branches, Row, _),
    Row.total < Whole / 200.

entry(Layout, Row, entry(Figures, indented(Indentation, noted(Row.name, Mark)), Row)) :-
    row_figures(Layout, Row, Figures),
    indentation(Row.depth, Indentation),
    (   Row.recursive == true
    ->  Mark = " (recursive)"
    ;   Mark = ""
    ).

indentation(Depth, Text) :-
    levels_per_page(Levels),
    Spaces is 2 * (Depth mod Levels),
    Skipped is Depth - Depth mod Levels,
    (   Skipped =:= 0
    ->  format(string(Text), "~*c", [Spaces, 0' ])
    ;   format(string(Text), "+~d ~*c", [Skipped, Spaces, 0' ])
    ).
