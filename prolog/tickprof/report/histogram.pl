:- module(tickprof_histogram,
          [ histogram_view//2           % +Rows, +Scale
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(columns, [columns_layout/5, row_figures/3]).
:- use_module(text, [percent/3]).

/** <module> The samples' call depths, as bars in the order of depth
*/

%!  histogram_view(+Rows:list(dict), +Scale:dict)// is det.

histogram_view(Rows, Scale) -->
    { map_list_to_pairs(row_depth, Rows, Pairs),
      keysort(Pairs, Sorted),
      pairs_values(Sorted, Ordered),
      columns_layout([ column("depth", plain(name), 22), column("self%", share(self), 7),
                       column("ticks", plain(ticks), 9)
                     ], Scale, Rows, Titles, Layout)
    },
    [[styled([bold], Titles)]],
    foldl(bar(Layout, Scale.whole), Ordered).

row_depth(Row, Row.get(depth, unknown)).

bar(Layout, Whole, Row) -->
    { row_figures(Layout, Row, Figures),
      percent(Row.self, Whole, Percent),
      Length is round(Percent * 0.6),
      format(string(Bar), "~*c", [Length, 0'#])
    },
    [[Figures, Bar]].
