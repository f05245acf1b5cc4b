:- module(tickprof_table,
          [ row_table//2,               % +Title, +Entries
            row_lines//2,               % +Taken, +Entries
            placed_name/2,              % +Row, -Name
            more_rows//2                % +All, +Shown
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(text,
              [fitted/3, location_text/3, padded/3, page_width/1, paragraph//3, text_width/2]).

/** <module> Lay out rows as figures, a name and a location
*/

%!  row_table(+Title:pair, +Entries:list)// is det.
%
%   Title is Figures-Name. An entry is entry(Figures, Name, Row), where the row
%   gives the location and the colour, or `rule`. All Figures are equally wide.
%   Names get what the figures and the locations leave.

row_table(Figures-Name, Entries) -->
    { string_length(Figures, Taken) },
    [[styled([bold], Figures), styled([bold], Name)]],
    row_lines(Taken, Entries).

%!  row_lines(+Taken:nonneg, +Entries:list)// is det.
%
%   A table without its title. Taken is the width of the figures.

row_lines(Taken, Entries) -->
    { foldl(widest, Entries, 0-0, Needed-Locations),
      page_width(Page),
      Room is Page - Taken,
      Width is min(Needed, Room - Locations - 2)
    },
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

%!  placed_name(+Row:dict, -Name:string) is det.
%
%   The row's name, which says so if the row is not that of a line.

placed_name(Row, Name) :-
    (   get_dict(placed, Row, Placed),
        placed_suffix(Placed, Suffix)
    ->  string_concat(Row.name, Suffix, Name)
    ;   Name = Row.name
    ).

placed_suffix(selection, " (choosing a clause)").
placed_suffix(clause,    " (in clause)").
placed_suffix(predicate, " (no line)").

%!  more_rows(+All:list, +Shown:list)// is det.

more_rows(All, Shown) -->
    { length(All, Count),
      length(Shown, ShownCount)
    },
    (   { Count > ShownCount }
    ->  paragraph([faint], "~D of ~D rows; top(~d) shows all.", [ShownCount, Count, Count])
    ;   []
    ).
