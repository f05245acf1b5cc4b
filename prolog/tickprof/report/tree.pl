:- module(tickprof_tree,
          [ tree_view//2                % +Rows, +Seconds
          ]).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(table, [row_table//2, share_text/3]).

/** <module> The call tree, indented
*/

% Deeper levels start again at the margin, so that names keep their room.
levels_per_page(16).

%!  tree_view(+Rows:list(dict), +Seconds:float)// is det.

tree_view(Rows, Seconds) -->
    { figures_text(["total%", "self%", "total s"], Titles),
      exclude(is_negligible_sum(Seconds), Rows, Shown),
      maplist(entry(Seconds), Shown, Entries)
    },
    row_table(Titles-"predicate", Entries).

is_negligible_sum(Seconds, Row) :-
    get_dict(branches, Row, _),
    Row.total < Seconds / 200.

figures_text(Figures, Text) :-
    format(string(Text), "~t~w~6|~t~w~7+~t~w~10+  ", Figures).

entry(Seconds, Row, entry(Figures, Name, Row)) :-
    maplist(share_text(Seconds), [Row.total, Row.self], [Total, Self]),
    format(string(Time), "~3f", [Row.total]),
    figures_text([Total, Self, Time], Figures),
    indentation(Row.depth, Indentation),
    (   Row.recursive == true
    ->  Mark = " (recursive)"
    ;   Mark = ""
    ),
    atomics_to_string([Indentation, Row.name, Mark], Name).

indentation(Depth, Text) :-
    levels_per_page(Levels),
    Spaces is 2 * (Depth mod Levels),
    Skipped is Depth - Depth mod Levels,
    (   Skipped =:= 0
    ->  format(string(Text), "~*c", [Spaces, 0' ])
    ;   format(string(Text), "+~d ~*c", [Skipped, Spaces, 0' ])
    ).
