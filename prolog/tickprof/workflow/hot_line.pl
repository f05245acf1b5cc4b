:- module(tickprof_hot_line,
          [ hot_line/3                  % +Rank, -File, -Line
          ]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module('../analysis/views', [profile_rows/3, viewed_profile/3]).
:- use_module('../profile/replays', [freeing_replays/1]).
:- use_module(latest, [resolved_source/2]).

/** <module> The lines of the latest run that are worth editing
*/

%!  hot_line(+Rank:positive_integer, -File:atom, -Line:positive_integer) is semidet.
%
%   Rank counts the rows of by(line) that have a line. Warns and fails if there are fewer.

hot_line(Rank, File, Line) :-
    Options = [by(line)],
    resolved_source(latest, Source),
    freeing_replays(( viewed_profile(Source, Options, Profile), profile_rows(Profile, Options, Rows) )),
    findall(Path-Number, ( member(Row, Rows), _{file:Path, line:Number} :< Row, Row.self > 0 ), Lines),
    (   nth1(Rank, Lines, File-Line)
    ->  true
    ;   length(Lines, Count),
        print_message(warning, tickprof(no_line(Rank, Count))),
        fail
    ).
