:- module(tickprof_report,
          [ print_report/2,             % +Source, +Options
            report_lines/3              % +Profile, +Options, -Lines
          ]).
:- use_module(library(lists), [append/3]).
:- use_module('../profile/replays', [freeing_replays/1]).
:- use_module('../stacks/sums', [nodes_weight/2]).
:- use_module('../rows/views', [first_rows/3, profile_view/3, viewed_profile/3]).
:- use_module(flat, [choices_view//1, flat_view//4]).
:- use_module(heading, [footing//2, heading//3, untimed_heading//2]).
:- use_module(remarks, [remarks//3]).
:- use_module(table, [more_rows//2]).
:- use_module(text, [print_lines/1]).
:- autoload(coverage, [coverage_view/4]).
:- autoload(graph, [graph_view/4]).
:- autoload(histogram, [histogram_view/4]).
:- autoload(source, [source_view/4]).
:- autoload(tree, [tree_view/4]).

/** <module> Print a view between the heading and the footing
*/

%!  print_report(+Source, +Options:list) is det.
%
%   As prof_report/2, with checked Options.

print_report(Source, Options) :-
    freeing_replays(( viewed_profile(Source, Options, Profile),
                      report_lines(Profile, Options, Lines)
                    )),
    print_lines(Lines).

%!  report_lines(+Profile, +Options:list, -Lines:list) is det.

report_lines(Profile, Options, Lines) :-
    profile_view(Profile, Options, View),
    phrase(report(Profile, View, Options), Lines).

report(Profile, View, Options) -->
    { View.name == coverage },
    !,
    { first_rows(Options, View.rows, Rows) },
    untimed_heading(Profile, Options),
    [[]],
    coverage_view(View.counts, Rows),
    more_rows(View.rows, Rows),
    [[]],
    footing(Profile, Options).
report(Profile, View, Options) -->
    { nodes_weight(View.nodes, Time),
      Seconds is Time / 1.0e6,
      default_top(View.name, View.unit, Defaults),
      append(Options, Defaults, WithTop),
      first_rows(WithTop, View.rows, Rows)
    },
    heading(Profile, View.counts, Options),
    [[]],
    rows(View.name, View.unit, Options, Rows, Seconds),
    more_rows(View.rows, Rows),
    remarks(View, Options, Seconds),
    [[]],
    footing(Profile, Options).

default_top(tree, _, Defaults) => Defaults = [].
default_top(source, _, Defaults) => Defaults = [top(5)].
default_top(_, depth, Defaults) => Defaults = [].
default_top(_, _, Defaults) => Defaults = [top(20)].

rows(flat, Unit, Options, Rows, Seconds) -->
    (   { Unit == depth }
    ->  histogram_view(Rows, Seconds)
    ;   flat_view(Unit, Options, Rows, Seconds)
    ).
rows(choices, _, _, Rows, _) --> choices_view(Rows).
rows(tree, _, _, Rows, Seconds) --> tree_view(Rows, Seconds).
rows(graph, _, _, Rows, Seconds) --> graph_view(Rows, Seconds).
rows(source, _, _, Rows, Seconds) --> source_view(Rows, Seconds).
