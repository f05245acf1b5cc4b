:- module(tickprof_diff_report,
          [ diff_lines/5,               % +Sides, +Measure, +Rows, +Options, -Lines
            diff_markdown/5,            % +Sides, +Measure, +Rows, +Options, -Lines
            diff_heading//1,            % +Sides
            diff_remarks//1,            % +Rows
            growth_text/2               % +Row, -Text
          ]).
:- use_module(library(apply), [convlist/3, foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module('../base/messages', [instant_text/2]).
:- use_module('../profile/profile', [profile_logs/2]).
:- use_module('../analysis/diff', [is_change/1]).
:- use_module('../rows/order', [first_rows/3]).
:- use_module(columns, [amount_text/3, columns_layout/5, row_figures/3]).
:- use_module(files, [with_file_names/3]).
:- use_module(table, [more_rows//2, row_table//2]).
:- use_module(text, [paragraph//3]).

/** <module> Print what became slower or faster

Sides is Old-New, each a list with a profile for each run.
*/

%!  diff_lines(+Sides:pair, +Measure:dict, +Rows:list(dict), +Options:list, -Lines:list) is det.

diff_lines(Sides, Measure, [Whole|Rows], Options, Lines) :-
    shown_rows(Options, Rows, Chosen),
    convlist(get_dict(file), Rows, Paths),
    with_file_names(Paths, Chosen, Shown),
    columns_layout([ column("old", amount(old), fit(9, 1)), column("new", amount(new), fit(10, 2)),
                     column("change", signed(amount(change)), fit(10, 2)),
                     column("change", plain(growth), 10), column("noise", amount(noise), fit(9, 2)),
                     column("verdict", plain(verdict), left(9))
                   ], scale{measure:Measure}, [Whole|Shown], Titles, Layout),
    maplist(entry(Layout), [Whole|Shown], [WholeEntry|Entries]),
    ( Entries == [] -> Parts = [] ; Parts = [rule|Entries] ),
    format(string(Subject), "~w of", [Measure.name]),
    phrase(diff_remarks([Whole|Shown]), Remarks),
    phrase(( diff_heading(Sides),
             [[]],
             row_table(Titles-Subject, [WholeEntry|Parts]),
             more_rows(Rows, Shown),
             set_apart(Remarks)
           ),
           Lines).

set_apart([]) --> [].
set_apart([Line|Lines]) --> [[], Line], Lines.

%!  diff_heading(+Sides:pair)// is det.

diff_heading(Old-New) -->
    { maplist(side_text(atom_string), [Old, New], [OldText, NewText]) },
    paragraph([bold], "Old: ~s", [OldText]),
    paragraph([bold], "New: ~s", [NewText]).

%!  diff_remarks(+Rows:list(dict))// is det.

diff_remarks(Rows) -->
    (   { member(Row, Rows), Row.noise > 0 }
    ->  paragraph([faint], "A change within the noise may come from sampling, or from the \c
                            machine's drift between runs.", [])
    ;   []
    ),
    (   { speed_remark(Rows, Remark) }
    ->  paragraph([faint], "~s", [Remark])
    ;   []
    ).

speed_remark(Rows, "The machine's speed varied between runs, so changes are given at equal speed.") :-
    once(( member(Row, Rows), Row.machine =\= 0 )).

shown_rows(Options, Rows, Shown) :-
    append(Options, [top(20)], WithTop),
    first_rows(WithTop, Rows, Shown).

side_text(Quote, Profiles, Text) :-
    findall(Log, ( member(Profile, Profiles), profile_logs(Profile, [Log|_]) ), Unsorted),
    sort(start_time, @=<, Unsorted, Logs),
    findall(Name, ( member(Log, Logs), file_base_name(Log.file, Base), call(Quote, Base, Name) ), Names),
    atomic_list_concat(Names, ', ', List),
    Logs = [First|Later],
    instant_text(First.start_time, From),
    (   last(Later, Last)
    ->  instant_text(Last.start_time, To),
        format(string(Text), "~w, from ~w to ~w", [List, From, To])
    ;   format(string(Text), "~w, of ~w", [List, From])
    ).

%!  diff_markdown(+Sides:pair, +Measure:dict, +Rows:list(dict), +Options:list, -Lines:list) is det.

diff_markdown(Old-New, Measure, [Whole|Rows], Options, Lines) :-
    shown_rows(Options, Rows, Shown),
    maplist(side_text(code_span), [Old, New], [OldText, NewText]),
    Symbol = Measure.symbol,
    format(string(Titles), "| ~w of | old ~w | new ~w | change | noise ~w | verdict |",
           [Measure.name, Symbol, Symbol, Symbol]),
    phrase(foldl(markdown_row(Measure), [Whole|Shown]), Table, Footing),
    ( speed_remark(Shown, Remark) -> Footing = [[], [Remark]] ; Footing = [] ),
    Lines = [ ["- Old: ", OldText], ["- New: ", NewText], [], [Titles],
              ["| --- | ---: | ---: | ---: | ---: | --- |"]
            | Table
            ].

markdown_row(Measure, Row) -->
    { code_span(Row.name, Name),
      maplist(amount_text(Measure), [Row.old, Row.new, Row.noise], [Old, New, Noise]),
      growth_text(Row, Growth),
      ( is_change(Row) -> Mark = "**" ; Mark = "" ),
      format(string(Line), "| ~s | ~s | ~s | ~s | ~s | ~s~w~s |",
             [Name, Old, New, Growth, Noise, Mark, Row.verdict, Mark])
    },
    [[Line]].

% Its fence is longer than any run of backticks in it, and a bar would end the cell even there.
code_span(Text, Span) :-
    atomic_list_concat(Pieces, '`', Text),
    length(Pieces, Length),
    format(string(Fence), "~*c", [Length, 0'`]),
    atomic_list_concat(Cells, '|', Text),
    atomic_list_concat(Cells, '\\|', Escaped),
    atomics_to_string([Fence, " ", Escaped, " ", Fence], Span).

entry(Layout, Row, entry(Figures, Row.name, Row)) :-
    growth_text(Row, Growth),
    row_figures(Layout, Row.put(growth, Growth), Figures).

%!  growth_text(+Row:dict, -Text:string) is det.

growth_text(Row, Growth) :-
    (   get_dict(percent, Row, Percent)
    ->  ( Percent >= 0 -> Sign = "+" ; Sign = "" ),
        format(string(Growth), "~s~1f%", [Sign, Percent])
    ;   Row.new =:= 0
    ->  Growth = "+0.0%"
    ;   Growth = "new"
    ).
