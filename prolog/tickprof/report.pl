:- module(tickprof_report,
          [ print_report/2              % +Source, +Options
          ]).
:- use_module(library(option), [option/3]).
:- use_module(profile, [profile_of/2]).
:- use_module(report/flat).
:- use_module(report/heading).
:- use_module(report/text).

/** <module> Print a view between the heading and the footing
*/

%!  print_report(+Source, +Options:list) is det.
%
%   As prof_report/2, with checked Options.

print_report(Source, Options) :-
    profile_of(Source, Profile),
    option(view(View), Options, flat),
    phrase(report(View, Profile, Options), Lines),
    print_lines(Lines).

report(View, Profile, Options) -->
    heading(Profile, Options),
    [[]],
    view(View, Profile, Options),
    [[]],
    footing(Profile).

view(flat, Profile, Options) -->
    flat_view(Profile, Options).
