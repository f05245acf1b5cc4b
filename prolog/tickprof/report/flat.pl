:- module(tickprof_flat,
          [ flat_view//2                % +Profile, +Options
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [max_list/2]).
:- use_module(library(option), [option/3, select_option/4]).
:- use_module('../rows').
:- use_module(text).

/** <module> The flat view: one row per predicate, clause, module, file or thread
*/

%!  flat_view(+Profile, +Options:list)// is det.

flat_view(Profile, Options) -->
    { select_option(top(Top), Options, _, 20),
      exclude(is_top, Options, Uncut),
      option(by(Unit), Options, predicate),
      profile_rows(Profile, Uncut, All),
      foldl(add_self, All, 0, Seconds),
      first_rows([top(Top)], All, Rows),
      column_titles(Titles),
      name_width(Titles, Rows, NameWidth)
    },
    [[styled([bold], Titles), styled([bold], Unit)]],
    rows(Rows, 1, 0, Seconds, NameWidth),
    rest(All, Rows, Seconds).

is_top(top(_)).

add_self(Row, Sum0, Sum) :-
    Sum is Sum0 + Row.self.

column_titles(Titles) :-
    figures_text(["#", "self%", "cum%", "ticks", "self s", "total%"], Titles).

figures_text(Figures, Text) :-
    format(string(Text), "~t~w~4|~t~w~7+~t~w~7+~t~w~9+~t~w~10+~t~w~8+  ", Figures).

% Names get what the figures and the locations leave, and no more than they need.
name_width(Titles, Rows, Width) :-
    maplist(row_widths, Rows, Widths),
    maplist(arg(1), Widths, Names),
    maplist(arg(2), Widths, Locations),
    max_list([0|Names], Needed),
    max_list([0|Locations], Location),
    string_length(Titles, Figures),
    page_width(Page),
    Width is min(Needed, Page - Figures - Location - 2).

row_widths(Row, widths(Name, Location)) :-
    row_name(Row, Text),
    text_width(Text, Name),
    (   row_location(Row, link(_, _, Place))
    ->  text_width(Place, Location)
    ;   Location = 0
    ).

row_name(Row, Name) :-
    (   get_dict(clause, Row, Number)
    ->  format(string(Name), "~s #~d", [Row.name, Number])
    ;   Name = Row.name
    ).

row_location(Row, link(Path, Line, Text)) :-
    _{file:Path, line:Line} :< Row,
    location_text(Path, Line, Text).

rows([], _, _, _, _) -->
    [].
rows([Row|Rows], Rank, Before, Seconds, NameWidth) -->
    { Cumulative is Before + Row.self,
      maplist(share_text(Seconds), [Row.self, Cumulative, Row.total], [Self, SoFar, Total]),
      format(string(Time), "~3f", [Row.self]),
      figures_text([Rank, Self, SoFar, Row.ticks, Time, Total], Figures),
      name_pieces(Row, NameWidth, Pieces),
      Next is Rank + 1
    },
    [[Figures|Pieces]],
    rows(Rows, Next, Cumulative, Seconds, NameWidth).

share_text(Whole, Part, Text) :-
    percent(Part, Whole, Percent),
    format(string(Text), "~1f", [Percent]).

name_pieces(Row, Width, Pieces) :-
    row_name(Row, Name),
    (   row_location(Row, Link)
    ->  padded(Name, Width, Shown),
        Pieces = [Shown, "  ", Link]
    ;   fitted(Name, Width, Shown),
        (   Row.kind == code
        ->  Pieces = [Shown]
        ;   Pieces = [styled([fg(magenta)], Shown)]
        )
    ).

rest(All, Shown, Seconds) -->
    { length(All, Count),
      length(Shown, ShownCount),
      Left is Count - ShownCount
    },
    (   { Left > 0 }
    ->  { foldl(add_self, Shown, 0, ShownSeconds),
          percent(max(0, Seconds - ShownSeconds), Seconds, Share)
        },
        paragraph([faint], "~D more rows have ~1f% of the time; top(~d) shows them.",
                  [Left, Share, Count])
    ;   []
    ).
