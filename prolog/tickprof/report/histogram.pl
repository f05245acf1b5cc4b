:- module(tickprof_histogram,
          [ histogram_view//2           % +Rows, +Seconds
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(text, [percent/3]).

/** <module> The samples' call depths, as bars in the order of depth
*/

%!  histogram_view(+Rows:list(dict), +Seconds:float)// is det.

histogram_view(Rows, Seconds) -->
    { map_list_to_pairs(row_depth, Rows, Pairs),
      keysort(Pairs, Sorted),
      pairs_values(Sorted, Ordered),
      figures_text(["depth", "self%", "ticks"], Titles)
    },
    [[styled([bold], Titles)]],
    foldl(bar(Seconds), Ordered).

row_depth(Row, Row.get(depth, unknown)).

figures_text(Figures, Text) :-
    format(string(Text), "~t~w~22|~t~w~7+~t~w~9+  ", Figures).

bar(Seconds, Row) -->
    { percent(Row.self, Seconds, Percent),
      format(string(Share), "~1f", [Percent]),
      figures_text([Row.name, Share, Row.ticks], Figures),
      Length is round(Percent * 0.6),
      format(string(Bar), "~*c", [Length, 0'#])
    },
    [[Figures, Bar]].
