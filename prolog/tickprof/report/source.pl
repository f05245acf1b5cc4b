:- module(tickprof_source,
          [ source_view//2              % +Rows, +Scale
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(columns, [columns_layout/5, row_figures/3]).
:- use_module(table, [fitted_name/3, placed_name/2]).
:- use_module(text, [fitted/3, location_text/3, page_width/1]).

/** <module> The hottest clauses as source text, with times beside each line
*/

%!  source_view(+Rows:list(dict), +Scale:dict)// is det.

source_view(Rows, Scale) -->
    { columns_layout([ column("self%", share(self), 6), column("gc%", share(gc), 6),
                       column("total%", share(total), 8), column("line", plain(line), 7)
                     ], Scale, Rows, Titles, Layout)
    },
    [[styled([bold], Titles)]],
    foldl(clause_lines(Layout), Rows).

clause_lines(Layout, Row) -->
    { row_figures(Layout, _{self:Row.self, gc:Row.gc, total:Row.total}, Figures),
      placed_name(Row, Whole),
      (   _{file:Path, line:Line} :< Row
      ->  location_text(Path, Line, Location),
          fitted_name(Whole, 40, Name),
          Link = ["  ", link(Path, Line, Location)]
      ;   fitted_name(Whole, 70, Name),
          Link = []
      )
    },
    [[], [styled([bold], Figures), styled([bold], Name)|Link]],
    { page_width(Page),
      string_length(Figures, Taken),
      Width is Page - Taken
    },
    source_lines(Row.lines, Layout, Width).

% Long stretches without a tick are left out.
source_lines([], _, _) -->
    [].
source_lines([Line|Lines], Layout, Width) -->
    source_line(Layout, Width, Line),
    (   { cold_stretch(Lines, 0, Count, Rest), Count > 12 }
    ->  { Lines = [After|_],
          Skipped is Count - 2,
          row_figures(Layout, _{}, Blank),
          format(string(Text), "... ~D lines", [Skipped])
        },
        source_line(Layout, Width, After),
        [[Blank, styled([faint], Text)]],
        source_lines(Rest, Layout, Width)
    ;   source_lines(Lines, Layout, Width)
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

source_line(Layout, Width, Line) -->
    { (   is_cold(Line)
      ->  row_figures(Layout, _{line:Line.line}, Figures)
      ;   row_figures(Layout, Line, Figures)
      ),
      split_string(Line.text, "\t", "", [First|Fields]),
      foldl(after_tab, Fields, First, Expanded),
      goal_notes(Line.get(goals, []), Notes)
    },
    (   { Notes = [Note], string_length(Note, Length), string_length(Expanded, Own),
          Gap is Width - Length - Own, Gap >= 2
        }
    ->  { format(string(Text), "~s~*c", [Expanded, Gap, 0' ]) },
        [[Figures, Text, styled([faint], Note)]]
    ;   { fitted(Expanded, Width, Text), row_figures(Layout, _{}, Blank) },
        [[Figures, Text]],
        foldl(note_line(Blank, Width), Notes)
    ).

note_line(Blank, Width, Note) -->
    { format(string(Text), "~t~s~*|", [Note, Width]) },
    [[Blank, styled([faint], Text)]].

% Goals that share a line are named.
goal_notes([Goal], Notes) =>
    goal_note(Goal, Note),
    Notes = [Note].
goal_notes(Goals, Notes) =>
    maplist(named_note, Goals, Notes).

named_note(Goal, Named) :-
    goal_note(Goal, Note),
    format(string(Named), "~s ~s", [Goal.goal, Note]).

goal_note(Goal, Note) :-
    format(string(Note), "called ~D, succeeded ~D", [Goal.calls, Goal.successes]).

after_tab(Field, Before, Text) :-
    string_length(Before, Length),
    Spaces is 8 - Length mod 8,
    format(string(Text), "~s~*c~s", [Before, Spaces, 0' , Field]).
