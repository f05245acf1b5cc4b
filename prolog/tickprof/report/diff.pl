:- module(tickprof_diff_report,
          [ diff_lines/4                % +Measure, +Rows, +Options, -Lines
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module('../rows/views', [first_rows/3]).
:- use_module(columns, [columns_layout/5, row_figures/3]).
:- use_module(table, [more_rows//2, row_table//2]).
:- use_module(text, [paragraph//3]).

/** <module> Print what became slower or faster
*/

%!  diff_lines(+Measure:dict, +Rows:list(dict), +Options:list, -Lines:list) is det.

diff_lines(Measure, [Whole|Rows], Options, Lines) :-
    append(Options, [top(20)], WithTop),
    first_rows(WithTop, Rows, Shown),
    columns_layout([ column("old", amount(old), 9), column("new", amount(new), 10),
                     column("change", signed(amount(change)), 10),
                     column("change", plain(growth), 10), column("noise", amount(noise), 9),
                     column("verdict", plain(verdict), left(9))
                   ], scale{measure:Measure}, Shown, Titles, Layout),
    maplist(entry(Layout), [Whole|Shown], [WholeEntry|Entries]),
    format(string(Subject), "self ~w of", [Measure.name]),
    phrase(( row_table(Titles-Subject, [WholeEntry, rule|Entries]),
             more_rows(Rows, Shown),
             [[]],
             paragraph([faint], "A change within the noise may come from sampling, or from the \c
                                 machine's drift between runs.", [])
           ),
           Lines).

entry(Layout, Row, entry(Figures, Row.name, Row)) :-
    (   get_dict(percent, Row, Percent)
    ->  ( Percent >= 0 -> Sign = "+" ; Sign = "" ),
        format(string(Growth), "~s~1f%", [Sign, Percent])
    ;   Growth = "new"
    ),
    row_figures(Layout, Row.put(growth, Growth), Figures).
