:- module(tickprof_source,
          [ source_view//2              % +Rows, +Seconds
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(table, [share_text/3]).
:- use_module(text, [fitted/3, location_text/3, page_width/1]).

/** <module> The hottest clauses as source text, with times beside each line
*/

%!  source_view(+Rows:list(dict), +Seconds:float)// is det.

source_view(Rows, Seconds) -->
    { figures_text(["self%", "total%", "line"], Titles) },
    [[styled([bold], Titles)]],
    foldl(clause_lines(Seconds), Rows).

figures_text(Figures, Text) :-
    format(string(Text), "~t~w~6|~t~w~8+~t~w~7+  ", Figures).

clause_lines(Seconds, Row) -->
    { maplist(share_text(Seconds), [Row.self, Row.total], [Self, Total]),
      figures_text([Self, Total, ""], Figures),
      location_text(Row.file, Row.line, Location),
      fitted(Row.name, 46, Name)
    },
    [ [],
      [styled([bold], Figures), styled([bold], Name), "  ", link(Row.file, Row.line, Location)]
    ],
    { page_width(Page),
      string_length(Figures, Taken),
      Width is Page - Taken
    },
    source_lines(Row.lines, Seconds, Width).

% Long stretches without a tick are left out.
source_lines([], _, _) -->
    [].
source_lines([Line|Lines], Seconds, Width) -->
    source_line(Seconds, Width, Line),
    (   { cold_stretch(Lines, 0, Count, Rest), Count > 12 }
    ->  { Lines = [After|_],
          Skipped is Count - 2,
          figures_text(["", "", ""], Blank),
          format(string(Text), "... ~D lines", [Skipped])
        },
        source_line(Seconds, Width, After),
        [[Blank, styled([faint], Text)]],
        source_lines(Rest, Seconds, Width)
    ;   source_lines(Lines, Seconds, Width)
    ).

% Rest starts with the stretch's last line.
cold_stretch(Lines, Count0, Count, Rest) :-
    (   Lines = [Line|More],
        is_cold(Line)
    ->  Count1 is Count0 + 1,
        (   More = [Next|_], is_cold(Next)
        ->  cold_stretch(More, Count1, Count, Rest)
        ;   Count = Count1, Rest = Lines
        )
    ;   Count = Count0, Rest = Lines
    ).

is_cold(Line) :-
    Line.total =:= 0.

source_line(Seconds, Width, Line) -->
    { (   is_cold(Line)
      ->  figures_text(["", "", Line.line], Figures)
      ;   maplist(share_text(Seconds), [Line.self, Line.total], [Self, Total]),
          figures_text([Self, Total, Line.line], Figures)
      ),
      split_string(Line.text, "\t", "", [First|Fields]),
      foldl(after_tab, Fields, First, Expanded),
      fitted(Expanded, Width, Text)
    },
    [[Figures, Text]].

after_tab(Field, Before, Text) :-
    string_length(Before, Length),
    Spaces is 8 - Length mod 8,
    format(string(Text), "~s~*c~s", [Before, Spaces, 0' , Field]).
