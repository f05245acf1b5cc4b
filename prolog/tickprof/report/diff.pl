:- module(tickprof_diff_report,
          [ diff_lines/3                % +Rows, +Options, -Lines
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module('../rows/views', [first_rows/3]).
:- use_module(table, [more_rows//2, row_table//2]).
:- use_module(text, [paragraph//3, percent/3]).

/** <module> Print what became slower or faster
*/

%!  diff_lines(+Rows:list(dict), +Options:list, -Lines:list) is det.

diff_lines([Whole|Rows], Options, Lines) :-
    append(Options, [top(20)], WithTop),
    first_rows(WithTop, Rows, Shown),
    maplist(entry, [Whole|Shown], [WholeEntry|Entries]),
    figures(["old s", "new s", "change s", "change", "noise s", "verdict"], Titles),
    phrase(( row_table(Titles-"self time of", [WholeEntry, rule|Entries]),
             more_rows(Rows, Shown),
             [[]],
             paragraph([faint], "A change within the noise may come from sampling, or from the \c
                                 machine's drift between runs.", [])
           ),
           Lines).

entry(Row, entry(Figures, Row.name, Row)) :-
    maplist(seconds_text, [Row.old, Row.new, Row.noise], [Old, New, Noise]),
    signed("~3f", Row.change, Change),
    (   get_dict(percent, Row, Percent)
    ->  signed("~1f%", Percent, Share)
    ;   Share = "new"
    ),
    figures([Old, New, Change, Share, Noise, Row.verdict], Figures).

seconds_text(Seconds, Text) :-
    format(string(Text), "~3f", [Seconds]).

signed(Format, Number, Text) :-
    ( Number >= 0 -> Sign = "+" ; Sign = "" ),
    format(string(Text), "~s~@", [Sign, format(Format, [Number])]).

figures(Cells, Text) :-
    format(string(Text), "~t~w~9+~t~w~10+~t~w~10+~t~w~10+~t~w~9+  ~w~t~11+", Cells).
