:- module(tickprof_table,
          [ row_table//2,               % +Title, +Entries
            row_lines//2,               % +Taken, +Entries
            placed_name/2,              % +Row, -Name
            name_width/2,               % +Name, -Width
            fitted_name/3,              % +Name, +Columns, -Text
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
%   Names get what the figures and the locations leave. A Name is text, or
%   noted(Text, Note), of which only Text is ever shortened.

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
    name_width(Name, NameWidth),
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
        ->  { name_before(Link, Name, Width, Room, Shown) },
            [[Figures, Shown, "  ", Link]]
        ;   { fitted_name(Name, Room, Shown) },
            (   { Row.kind == code }
            ->  [[Figures, Shown]]
            ;   [[Figures, styled([fg(magenta)], Shown)]]
            )
        )
    ;   [[]]
    ).

% A note would leave little of the name, so it may push the location out of its column.
name_before(link(_, _, Location), noted(Name, Note), Width, Room, Shown) =>
    text_width(Location, Taken),
    Left is Room - Taken - 2,
    fitted_name(noted(Name, Note), Left, Text),
    text_width(Text, Needed),
    Columns is max(Width, Needed),
    padded(Text, Columns, Shown).
name_before(_, Name, Width, _, Shown) =>
    padded(Name, Width, Shown).

%!  name_width(+Name, -Width:nonneg) is det.
%
%   As text_width/2, for a Name as in row_table//2.

name_width(noted(Name, Note), Width) =>
    string_concat(Name, Note, Text),
    text_width(Text, Width).
name_width(Name, Width) =>
    text_width(Name, Width).

%!  fitted_name(+Name, +Columns:nonneg, -Text:string) is det.
%
%   As fitted/3, for a Name as in row_table//2.

fitted_name(noted(Name, Note), Columns, Text) =>
    text_width(Note, Taken),
    Left is max(3, Columns - Taken),
    fitted(Name, Left, Fitted),
    string_concat(Fitted, Note, Text).
fitted_name(Name, Columns, Text) =>
    fitted(Name, Columns, Text).

%!  placed_name(+Row:dict, -Name) is det.
%
%   The row's name, with a note if the row is not that of a line.

placed_name(Row, Name) :-
    (   get_dict(placed, Row, Placed),
        placed_note(Placed, Note)
    ->  Name = noted(Row.name, Note)
    ;   Name = Row.name
    ).

placed_note(selection, " (choosing a clause)").
placed_note(clause,    " (in clause)").
placed_note(predicate, " (no line)").

%!  more_rows(+All:list, +Shown:list)// is det.

more_rows(All, Shown) -->
    { length(All, Count),
      length(Shown, ShownCount)
    },
    (   { Count > ShownCount }
    ->  paragraph([faint], "~D of ~D rows; top(~d) shows all.", [ShownCount, Count, Count])
    ;   []
    ).
