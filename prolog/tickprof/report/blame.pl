:- module(tickprof_report_blame,
          [ blame//3                    % +View, +Options, +Scale
          ]).
:- use_module('../rows/blame', [blamed_lines/4]).
:- use_module(flat, [line_table//2]).
:- use_module(text, [paragraph//3]).

/** <module> Lead from a report of libraries and built-ins to the user's own lines
*/

%!  blame(+View:dict, +Options:list, +Scale:dict)// is det.

blame(View, Options, Scale) -->
    (   { _{name:flat, unit:predicate, hides:none} :< View,
          Scale.measure.name == time,
          blamed_lines(View, Options, Scale.whole, Rows)
        }
    ->  [[]],
        paragraph([], "The hot rows are all libraries or built-ins. These lines of yours call them; \c
                       by(line) has more.", []),
        line_table(Rows, Scale)
    ;   []
    ).
