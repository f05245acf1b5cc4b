:- module(tickprof_report_findings,
          [ findings_view//2,           % +Rows, +Scale
            closing_findings//3,        % +View, +Options, +Scale
            finding_parts/4             % +Scale, +Row, -What, -Place
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module('../rows/amounts', [rows_amounts/3]).
:- use_module('../rows/findings', [finding_rows/5]).
:- use_module('../rows/views', [first_rows/3]).
:- use_module(text, [location_text/3, paragraph//3, percent/3]).

/** <module> Findings, in sentences
*/

%!  findings_view(+Rows:list(dict), +Scale:dict)// is det.

findings_view([], _) -->
    !,
    paragraph([], "No known cause was found. by(line) shows where the time goes.", []).
findings_view([Row|Rows], Scale) -->
    finding(Scale, Row),
    foldl(next_finding(Scale), Rows).

%!  closing_findings(+View:dict, +Options:list, +Scale:dict)// is det.
%
%   The default report ends with the first three.

closing_findings(View, Options, Scale) -->
    (   { _{name:flat, unit:predicate} :< View, Scale.measure.name == time }
    ->  { finding_rows(View.profile, View.unhidden, View.row_counts, Options, Weighed),
          rows_amounts(Scale.measure, Weighed, All),
          first_rows([top(3)], All, Rows)
        },
        foldl(next_finding(Scale), Rows),
        (   { Rows == All }
        ->  []
        ;   paragraph([faint], "view(findings) has more.", [])
        )
    ;   []
    ).

next_finding(Scale, Row) -->
    [[]],
    finding(Scale, Row).

finding(Scale, Row) -->
    { finding_parts(Scale, Row, What, Place),
      ( Place = link(_, _, Location) -> true ; Location = "" )
    },
    paragraph([bold], "~s~s.", [What, Location]),
    paragraph([], "~s", [Row.advice]).

%!  finding_parts(+Scale:dict, +Row:dict, -What:string, -Place) is det.
%
%   What says what is wrong and what that costs, up to the Place, which is a link or `none`.

finding_parts(Scale, Row, What, Place) :-
    percent(Row.total, Scale.whole, Share),
    (   _{where:Where, file:Path, line:Line} :< Row
    ->  location_text(Path, Line, Location),
        Place = link(Path, Line, Location),
        format(string(Lead), ", ~s ", [Where])
    ;   Place = none, Lead = ""
    ),
    format(string(What), "~s ~0f% of the run~s", [Row.what, Share, Lead]).
