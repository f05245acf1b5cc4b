:- module(tickprof_flat,
          [ flat_view//4,               % +Unit, +Options, +Rows, +Seconds
            choices_view//2             % +Rows, +Seconds
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, include/3, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, member/2, nth1/3]).
:- use_module(library(option), [option/2]).
:- use_module(table, [row_table//2, share_text/3]).
:- use_module(text, [location_text/3, page_width/1, paragraph//3, text_width/2]).
:- autoload(histogram, [histogram_view/4]).

/** <module> The flat view: a ranked table, with the columns that its rows can fill
*/

%!  flat_view(+Unit:atom, +Options:list, +Rows:list(dict), +Seconds:float)// is det.
%
%   Ports do not fit beside the times, so they get a second table.

flat_view(depth, _, Rows, Seconds) -->
    !,
    histogram_view(Rows, Seconds).
flat_view(Unit, Options, Rows, Seconds) -->
    { include(has(calls), Rows, Counted),
      include(has(exits), Rows, Ported),
      time_columns(Options, Counted, Columns),
      port_columns(Unit, Ported, Ports)
    },
    (   { Seconds =:= 0, Counted \== [] }
    ->  ranked(Unit, [rank|Ports], Rows, Seconds)
    ;   ranked(Unit, Columns, Rows, Seconds),
        (   { Ported == [] }
        ->  []
        ;   [[]],
            ranked(Unit, Ports, Ported, Seconds)
        )
    ).

%!  choices_view(+Rows:list(dict), +Seconds:float)// is det.

choices_view([], _) -->
    !,
    paragraph([], "No predicate that was counted at level on left only unused choice points.", []).
choices_view(Rows, Seconds) -->
    ranked(predicate, [rank, choice_points, exits, calls], Rows, Seconds).

has(Key, Row) :-
    get_dict(Key, Row, _).

time_columns(Options, Counted, Columns) :-
    (   option(split(true), Options)
    ->  Last = [total, select, head, body]
    ;   Counted \== []
    ->  Last = [total, calls, self_per_call, total_per_call]
    ;   Last = [total]
    ),
    (   Counted == []
    ->  First = [rank, self, cumulative, ticks, seconds]
    ;   First = [rank, self, cumulative, seconds]
    ),
    append([First, Last], Columns).

port_columns(_, [], Columns) => Columns = [calls].
port_columns(clause, _, Columns) => Columns = [calls, exits, redos, choice_points].
port_columns(_, _, Columns) => Columns = [calls, exits, redos, fails, exceptions, choice_points].

%   column(?Column, ?Title, ?LeastWidth)

column(rank,           "#",        4).
column(self,           "self%",    7).
column(cumulative,     "cum%",     7).
column(ticks,          "ticks",    9).
column(seconds,        "self s",  10).
column(total,          "total%",   8).
column(select,         "select",   8).
column(head,           "head",     6).
column(body,           "body",     6).
column(calls,          "calls",    7).
column(self_per_call,  "self ms",  9).
column(total_per_call, "total ms", 9).
column(exits,          "exits",    7).
column(redos,          "redos",    7).
column(fails,          "fails",    7).
column(exceptions,     "except",   7).
column(choice_points,  "choices",  8).

ranked(Unit, Columns, Rows, Seconds) -->
    { foldl(row_cells(Columns, Seconds), Rows, Cells, 1-0, _),
      maplist(column_title, Columns, Titles),
      foldl(column_width(Cells), Columns, Widths, 1, _),
      aligned(Widths, Titles, Heading),
      maplist(entry(Widths), Rows, Cells, Located),
      (   memberchk(calls, Columns)
      ->  foldl(wider_name, Located, 0, NameWidth),
          maplist(leaving_room(NameWidth), Located, Entries)
      ;   Entries = Located
      )
    },
    row_table(Heading-Unit, Entries).

% Counts take so much of the page that a long location would leave nothing of the names.
least_name_width(20).

wider_name(entry(_, Name, _), Width0, Width) :-
    text_width(Name, Needed),
    least_name_width(Least),
    Width is max(Width0, min(Needed, Least)).

leaving_room(NameWidth, entry(Figures, Name, Row0), entry(Figures, Name, Row)) :-
    (   del_dict(line, Row0, Line, Unlocated),
        get_dict(file, Row0, Path),
        location_text(Path, Line, Location),
        maplist(text_width, [Figures, Location], [Taken, Needed]),
        page_width(Page),
        Taken + NameWidth + 2 + Needed > Page
    ->  Row = Unlocated
    ;   Row = Row0
    ).

column_title(Column, Title) :-
    column(Column, Title, _).

column_width(Cells, Column, Width, Position, Next) :-
    column(Column, _, Least),
    foldl(wider(Position), Cells, Least, Width),
    Next is Position + 1.

wider(Position, Cells, Width0, Width) :-
    nth1(Position, Cells, Cell),
    string_length(Cell, Length),
    Width is max(Width0, Length + 1).

aligned(Widths, Cells, Text) :-
    maplist(right_aligned, Widths, Cells, Padded),
    append([Padded, ["  "]], Pieces),
    atomics_to_string(Pieces, Text).

right_aligned(Width, Cell, Padded) :-
    format(string(Padded), "~t~s~*|", [Cell, Width]).

entry(Widths, Row, Cells, entry(Figures, Name, Row)) :-
    aligned(Widths, Cells, Figures),
    (   get_dict(clause, Row, Number)
    ->  format(string(Name), "~s #~d", [Row.name, Number])
    ;   Name = Row.name
    ).

row_cells(Columns, Seconds, Row, Cells, Rank-Before, Next-Cumulative) :-
    Next is Rank + 1,
    Cumulative is Before + Row.self,
    maplist(cell(Row.put(_{rank:Rank, cumulative:Cumulative}), Seconds), Columns, Cells).

cell(Row, Seconds, Column, Cell) :-
    (   cell_text(Column, Row, Seconds, Text)
    ->  Cell = Text
    ;   Cell = ""
    ).

cell_text(seconds, Row, _, Text) =>
    format(string(Text), "~3f", [Row.self]).
cell_text(self_per_call, Row, _, Text) =>
    per_call(Row.self, Row, Text).
cell_text(total_per_call, Row, _, Text) =>
    per_call(Row.total, Row, Text).
cell_text(Column, Row, Seconds, Text),
        memberchk(Column, [self, cumulative, total, select, head, body]) =>
    get_dict(Column, Row, Part),
    share_text(Seconds, Part, Text).
cell_text(Column, Row, _, Text) =>
    get_dict(Column, Row, Count),
    number_string(Count, Text).

% A call can take from nanoseconds to hours, so the decimals follow the size.
per_call(Seconds, Row, Text) :-
    get_dict(calls, Row, Calls),
    Calls > 0,
    Milliseconds is 1000 * Seconds / Calls,
    member(Least-Decimals, [100-0, 0.1-3, 0-6]),
    Milliseconds >= Least,
    !,
    format(string(Text), "~*f", [Decimals, Milliseconds]).
