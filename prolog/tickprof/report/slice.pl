:- module(tickprof_slice_report,
          [ print_clause_rows/2         % +Rows, +Options
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3, partition/4]).
:- use_module(library(error), [must_be/2, type_error/2]).
:- use_module(library(lists), [max_list/2]).
:- use_module('../rows/views', [first_rows/3]).
:- use_module(coverage, [counted_name/2]).
:- use_module(remarks, [uncounted//1]).
:- use_module(table, [more_rows//2, row_table//2]).
:- use_module(text, [paragraph//3, print_lines/1]).

/** <module> Print a slice or a dice
*/

%!  print_clause_rows(+Rows:list(dict), +Options:list) is det.
%
%   As prof_print_clauses/2, with checked Options.

print_clause_rows(Rows, Options) :-
    must_be(list, Rows),
    maplist(must_be_row, Rows),
    partition(is_uncounted, Rows, Uncounted, Clauses),
    first_rows(Options, Clauses, Shown),
    phrase(( clause_table(Shown), more_rows(Clauses, Shown), uncounted(Uncounted) ), Lines),
    print_lines(Lines).

must_be_row(Row) :-
    must_be(nonvar, Row),
    (   is_dict(Row),
        ( is_uncounted(Row) ; _{name:_, calls:_, runs:_} :< Row )
    ->  true
    ;   type_error(slice_row, Row)
    ).

is_uncounted(Row) :-
    get_dict(uncounted, Row, _).

clause_table([]) -->
    !,
    paragraph([], "There are no clauses to show.", []).
clause_table(Rows) -->
    { (   maplist(get_dict(suspicion), Rows, _)
      ->  Keys = [suspicion, failing, passing, calls]
      ;   Keys = [calls, runs]
      ),
      maplist(column(Rows), Keys, Columns),
      foldl(add_title, Columns, "", Titles),
      maplist(entry(Columns), Rows, Entries)
    },
    row_table(Titles-"clause", Entries).

column(Rows, Key, Key-Width) :-
    maplist(cell(Key), Rows, Cells),
    maplist(string_length, [Key|Cells], Widths),
    max_list(Widths, Width).

cell(suspicion, Row, Text) => format(string(Text), "~2f", [Row.suspicion]).
cell(Key, Row, Text) => format(string(Text), "~D", [Row.Key]).

entry(Columns, Row, entry(Figures, Name, Row)) :-
    foldl(add_cell(Row), Columns, "", Figures),
    counted_name(Row, Name).

add_title(Key-Width, Line0, Line) :-
    add_aligned(Key, Width, Line0, Line).

add_cell(Row, Key-Width, Line0, Line) :-
    cell(Key, Row, Text),
    add_aligned(Text, Width, Line0, Line).

add_aligned(Text, Width, Line0, Line) :-
    format(string(Line), "~s~|~t~w~*+  ", [Line0, Text, Width]).
