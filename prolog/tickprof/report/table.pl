:- module(tickprof_table,
          [ row_table//2,               % +Title, +Entries
            share_text/3                % +Whole, +Part, -Text
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(text).

/** <module> Lay out rows as figures, a name and a location
*/

%!  row_table(+Title:pair, +Entries:list)// is det.
%
%   Title is Figures-Name. An entry is entry(Figures, Name, Row), where the row
%   gives the location and the colour, or `rule`. All Figures are equally wide.
%   Names get what the figures and the locations leave.

row_table(Figures-Name, Entries) -->
    { foldl(widest, Entries, 0-0, Needed-Locations),
      string_length(Figures, Taken),
      page_width(Page),
      Room is Page - Taken,
      Width is min(Needed, Room - Locations - 2)
    },
    [[styled([bold], Figures), styled([bold], Name)]],
    foldl(entry_line(Width, Room), Entries).

widest(rule, Widths, Widths).
widest(entry(_, Name, Row), Names0-Locations0, Names-Locations) :-
    text_width(Name, NameWidth),
    Names is max(Names0, NameWidth),
    (   row_location(Row, link(_, _, Text))
    ->  text_width(Text, LocationWidth),
        Locations is max(Locations0, LocationWidth)
    ;   Locations = Locations0
    ).

row_location(Row, link(Path, Line, Text)) :-
    _{file:Path, line:Line} :< Row,
    location_text(Path, Line, Text).

entry_line(Width, Room, Entry) -->
    (   { Entry = entry(Figures, Name, Row) }
    ->  (   { row_location(Row, Link) }
        ->  { padded(Name, Width, Shown) },
            [[Figures, Shown, "  ", Link]]
        ;   { fitted(Name, Room, Shown) },
            (   { Row.kind == code }
            ->  [[Figures, Shown]]
            ;   [[Figures, styled([fg(magenta)], Shown)]]
            )
        )
    ;   [[]]
    ).

%!  share_text(+Whole:number, +Part:number, -Text:string) is det.
%
%   Text is the percentage, with one decimal.

share_text(Whole, Part, Text) :-
    percent(Part, Whole, Percent),
    format(string(Text), "~1f", [Percent]).
