:- module(tickprof_comparison,
          [ print_comparison/3,         % +Old, +New, +Options
            print_latest_comparison/0
          ]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module('../analysis/diff', [diff_cautions/4, diff_measure/3, diff_rows/4, is_regression/2]).
:- use_module('../analysis/views', [viewed_profile/3]).
:- use_module('../profile/profile', [profile_logs/2, warn_of_damage/1]).
:- use_module('../profile/replays', [freeing_replays/1]).
:- use_module('../report/diff', [diff_lines/5]).
:- use_module('../report/text', [print_lines/1]).
:- use_module(latest, [previous_source/1, resolved_source/2]).

/** <module> Compare two versions at the toplevel
*/

%!  print_latest_comparison is semidet.

print_latest_comparison :-
    (   previous_source(Previous)
    ->  print_comparison(Previous, latest, [])
    ;   print_message(warning, tickprof(no_previous)),
        fail
    ).

%!  print_comparison(+Old, +New, +Options:list) is semidet.
%
%   As prof_diff/3, with checked Options.

print_comparison(Old, New, Options) :-
    maplist(side_sources, [Old, New], Sides),
    append(Sides, All),
    findall(Name, ( member(Source, All), member(Name, Source) ), Read),
    freeing_replays(( maplist(maplist(run_profile([compared_to(Read)|Options])), Sides, [Olds, News]),
                      print_profiles(Olds, News, Options)
                    )).

% Each run's source is a list, but for a profile.
side_sources(Side, Sources) :-
    ( is_list(Side), Side \== [] -> Runs = Side ; Runs = [Side] ),
    maplist(resolved_source, Runs, Sources).

run_profile(Options, Source, Profile) :-
    viewed_profile(Source, Options, Profile),
    profile_logs(Profile, Logs),
    warn_of_damage(Logs).

print_profiles(Olds, News, Options) :-
    diff_rows(Olds, News, Options, Rows),
    (   Olds-News = [Old]-[New]
    ->  diff_cautions(Old, New, Options, Cautions)
    ;   diff_cautions(Olds, News, Options, Cautions)
    ),
    forall(member(Text, Cautions), print_message(warning, tickprof(caution(Text)))),
    News = [Newest|_],
    diff_measure(Newest, Options, Measure),
    diff_lines(Olds-News, Measure, Rows, Options, Lines),
    print_lines(Lines),
    (   memberchk(fail_above(Limit), Options),
        include(is_regression(Limit), Rows, [Row|More])
    ->  print_message(warning, tickprof(regression([Row|More], Limit))),
        fail
    ;   true
    ).
