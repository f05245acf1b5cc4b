:- module(tickprof_page_prose,
          [ view_paragraphs/3,          % +View, -Heading, -Remarks
            finding_texts/3,            % +Selected, +Options, -Texts
            diff_paragraphs/4,          % +Sides, +Measure, +Rows, -Paragraphs
            link_place/3                % +Profile, +Link, -Place
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../analysis/notes', [stack_notes/2]).
:- use_module('../../analysis/views', [tree_view/3, with_rows/2]).
:- use_module('../../base/wording', [worded/2]).
:- use_module('../../report/diff', [diff_heading//1, diff_remarks//1, growth_text/2]).
:- use_module('../../report/columns', [amount_text/3]).
:- use_module('../../report/findings', [finding_parts/4]).
:- use_module('../../report/heading', [heading//3]).
:- use_module('../../report/remarks', [notes//3]).
:- use_module('../../report/report', [view_scale/2]).
:- use_module('../../report/text', [paragraph//3]).
:- use_module('../../rows/source', [excerpt/4]).

/** <module> The sentences of the terminal's reports, as the page takes them

A paragraph is a dict with its `text`, whether it is a `caution`, and what is left of it `inPart`
of the samples, which has a margin of error of its own.
*/

%!  view_paragraphs(+View:dict, -Heading:list(dict), -Remarks:list(dict)) is det.

view_paragraphs(View, Heading, Remarks) :-
    view_scale(View, Scale),
    paragraphs(heading(View.profile, View.counts, View.options), Heading),
    stack_notes(View, Notes),
    paragraphs(notes(Notes, View, Scale), Remarks).

%!  diff_paragraphs(+Sides:pair, +Measure:dict, +Rows:list(dict), -Paragraphs:list(dict)) is det.

diff_paragraphs(Sides, Measure, [Whole|Rows], Paragraphs) :-
    maplist(amount_text(Measure), [Whole.old, Whole.new], [Old, New]),
    growth_text(Whole, Growth),
    paragraphs(( paragraph([], "~s went from ~s to ~s ~w, ~s: ~w.",
                           [Whole.name, Old, New, Measure.symbol, Growth, Whole.verdict]),
                 diff_heading(Sides),
                 diff_remarks([Whole|Rows])
               ),
               Paragraphs).

:- meta_predicate paragraphs(//, -).

paragraphs(Body, Paragraphs) :-
    phrase(Body, Lines),
    maplist(line_paragraph, Lines, Paragraphs).

line_paragraph(paragraph(Style, Text), _{text:Text, caution:Caution, inPart:InPart}) :-
    ( memberchk(fg(_), Style) -> Caution = true ; Caution = false ),
    (   sub_string(Text, _, _, _, "too few ticks")
    ->  InPart = ""
    ;   sub_string(Text, Before, _, _, " By chance alone")
    ->  sub_string(Text, 0, Before, _, InPart)
    ;   InPart = Text
    ).

%!  finding_texts(+Selected:dict, +Options:list, -Texts:list(dict)) is det.
%
%   Each has `what` and `advice`, and the keys of link_place/3 if a place ends the sentence `what`.

finding_texts(Selected, Options, Texts) :-
    tree_view(Selected, [view(findings)|Options], Rowless),
    with_rows(Rowless, View),
    view_scale(View, Scale),
    maplist(finding_text(View.profile, Scale), View.rows, Texts).

finding_text(Profile, Scale, Row, Text) :-
    finding_parts(Scale, Row, What, Place),
    worded(Row.advice, Advice),
    Plain = _{what:What, advice:Advice},
    ( Place == none -> Text = Plain ; link_place(Profile, Place, Fields), Text = Plain.put(Fields) ).

%!  link_place(+Profile, +Link:compound, -Place:dict) is det.
%
%   Place has the text of the `place`, its `file` and `line`, and an `excerpt` of [Number, Text]
%   pairs: its line may be in no sampled clause.

link_place(Profile, link(Path, Line, Location), _{place:Location, file:File, line:Line, excerpt:Excerpt}) :-
    atom_string(Path, File),
    First is max(1, Line - 2),
    Last is Line + 4,
    excerpt(Profile, Path, First-Last, Pairs),
    findall([Number, String], member(Number-String, Pairs), Excerpt).
