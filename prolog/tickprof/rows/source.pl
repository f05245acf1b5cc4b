:- module(tickprof_source_rows,
          [ source_rows/3               % +Nodes, +Options, -Rows
          ]).
:- use_module(library(apply), [foldl/5, include/3, maplist/3]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, list_to_assoc/2, put_assoc/4]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../source/file', [source_lines/2]).
:- use_module('../stacks/frame', [frame_clause/2, frame_outline/2]).
:- use_module('../stacks/sums', [sums_row/5, sums_by_frame/3]).
:- use_module(flat, [hottest_first/3, unit_key/4, unit_rows/3]).

/** <module> The rows of the source view: clauses with their text
*/

%!  source_rows(+Nodes:list, +Options:list, -Rows:list(dict)) is det.
%
%   Rows are those of by(clause) that have a place in a file, with `lines`: for
%   each line a dict with `line`, `text`, `ticks`, `self` and `total`. It is
%   empty if the text that ran is not to be had.

source_rows(Nodes, Options, Rows) :-
    sums_by_frame(clause_text_key, Nodes, ClausePairs),
    pairs_values(ClausePairs, Clauses),
    include(has_source, Clauses, Placed),
    hottest_first(Options, Placed, Hottest),
    unit_rows(line, Nodes, LinePairs),
    list_to_assoc(LinePairs, ByLine),
    empty_assoc(Texts),
    foldl(annotated(ByLine), Hottest, Rows, Texts, _).

% Generated code shares the row of the clause that it was written in.
clause_text_key(Frame, Key, Label) :-
    (   frame_clause(Frame, clause(_, Source, Line))
    ->  Key = Source-Line,
        unit_key(clause, Frame, _, Plain),
        (   frame_outline(Frame, outline(_, _, Last, _))
        ->  Label = Plain.put(source, Source-Last)
        ;   Label = Plain.put(source, Source-Line)
        )
    ;   Key = none,
        Label = row{}
    ).

has_source(Row) :-
    get_dict(source, Row, _).

annotated(ByLine, Clause, Row, Texts0, Texts) :-
    del_dict(source, Clause, Source-Last, Plain),
    (   get_assoc(Source, Texts0, Text)
    ->  Texts = Texts0
    ;   source_lines(Source, Text),
        put_assoc(Source, Texts0, Text, Texts)
    ),
    findall(Number-Line,
            ( Text = lines(Lines), between(Plain.line, Last, Number), arg(Number, Lines, Line) ),
            Pairs),
    maplist(line_row(ByLine, Plain.file), Pairs, LineRows),
    Row = Plain.put(lines, LineRows).

line_row(ByLine, Path, Number-Text, Row) :-
    Label = line{line:Number, text:Text},
    (   get_assoc(line(Path, Number), ByLine, Sums)
    ->  Row = Label.put(_{ticks:Sums.ticks, self:Sums.self, total:Sums.total})
    ;   sums_row(Label, 0, 0, 0, Row)
    ).
