:- module(tickprof_views,
          [ viewed_profile/3,           % +Source, +Options, -Profile
            profile_rows/3,             % +Profile, +Options, -Rows
            profile_view/3,             % +Profile, +Options, -View
            profile_nodes/6,            % +Profile, +Unit, +Hide, +Options, -Nodes, -Unusable
            first_rows/3                % +Options, +Rows, -First
          ]).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [append/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module('../stacks/call_tree', [profile_call_tree/5]).
:- use_module('../profile/counts', [profile_counts/2]).
:- use_module('../profile/measure', [profile_measure/2]).
:- use_module('../profile/profile', [profile_of/3]).
:- use_module('../stacks/selection',
              [ focused/3, selects_samples/2, shows_only_counts/1, visible_classes/2,
                without_hidden/3
              ]).
:- use_module(amounts, [rows_amounts/3]).
:- use_module(counted, [choice_rows/2]).
:- use_module(flat, [flat_rows/4]).
:- autoload('../stacks/goal_lines', [split_meta_calls/2]).
:- autoload(coverage, [coverage_rows/2]).
:- autoload(graph, [graph_rows/4]).
:- autoload(source, [source_rows/3]).
:- autoload(tree, [tree_rows/3]).

/** <module> From a profile and options to the rows of a view
*/

%!  viewed_profile(+Source, +Options:list, -Profile) is det.
%
%   As profile_of/3, but a view of counts gets no window: counts are those of whole runs.

viewed_profile(Source, Options, Profile) :-
    (   shows_only_counts(Options)
    ->  exclude(is_window_bound, Options, Fitting)
    ;   Fitting = Options
    ),
    profile_of(Source, Fitting, Profile).

is_window_bound(from(_)).
is_window_bound(to(_)).

%!  profile_rows(+Profile, +Options:list, -Rows:list(dict)) is det.
%
%   As prof_rows/3, with checked Options.

profile_rows(Profile, Options, Rows) :-
    profile_view(Profile, Options, View),
    first_rows(Options, View.rows, Rows).

%!  profile_view(+Profile, +Options:list, -View:dict) is det.
%
%   View has its `name`, the `unit` of its rows, what it `hides`, all its `rows`,
%   the call tree that they come from as `nodes`, the profile's `counts`, and the
%   `unusable` sources.

profile_view(Profile, Options, View) :-
    option(view(coverage), Options),
    !,
    profile_counts(Profile, Counts),
    coverage_rows(Counts, Weighed),
    profile_measure(Profile, Measure),
    rows_amounts(Measure, Weighed, Rows),
    View = view{ name:coverage, unit:clause, hides:none, rows:Rows, nodes:[], counts:Counts,
                 unusable:[]
               }.
profile_view(Profile, Options, View) :-
    option(view(Name), Options, flat),
    view_unit(Name, Options, Unit),
    default_hide(Name, Unit, Default),
    option(hide(Hide), Options, Default),
    profile_nodes(Profile, Unit, Hide, Options, Nodes, Unusable),
    profile_counts(Profile, Counts),
    (   selects_samples(Options, _), \+ shows_only_counts(Options)
    ->  Fitting = []
    ;   Fitting = Counts
    ),
    view_rows(Name, Nodes, Fitting, Options, Weighed),
    profile_measure(Profile, Measure),
    rows_amounts(Measure, Weighed, Rows),
    View = view{ name:Name, unit:Unit, hides:Hide, rows:Rows, nodes:Nodes, counts:Counts,
                 unusable:Unusable
               }.

%!  profile_nodes(+Profile, +Unit:atom, +Hide:atom, +Options:list, -Nodes:list,
%!                -Unusable:list) is det.
%
%   The call tree of the selected samples, in as much detail as rows of Unit need.

profile_nodes(Profile, Unit, Hide, Options, Nodes, Unusable) :-
    (   memberchk(Unit, [clause, line])
    ->  visible_classes(Hide, Classes)
    ;   Classes = []
    ),
    profile_call_tree(Profile, Options, Classes, Whole, Unusable),
    focused(Options, Whole, Focused),
    (   Unit == line
    ->  split_meta_calls(Focused, Placed)
    ;   Placed = Focused
    ),
    without_hidden(Hide, Placed, Nodes).

view_unit(flat, Options, Unit) :-
    option(by(Unit), Options, predicate).
view_unit(tree, _, predicate).
view_unit(graph, _, predicate).
view_unit(source, _, line).
view_unit(choices, _, predicate).

default_hide(_, line, Hide) => Hide = libraries.
default_hide(flat, _, Hide) => Hide = none.
default_hide(choices, _, Hide) => Hide = none.
default_hide(_, _, Hide) => Hide = builtins.

view_rows(flat, Nodes, Counts, Options, Rows) :- flat_rows(Nodes, Counts, Options, Rows).
view_rows(tree, Nodes, _, Options, Rows) :- tree_rows(Nodes, Options, Rows).
view_rows(graph, Nodes, Counts, Options, Rows) :- graph_rows(Nodes, Counts, Options, Rows).
view_rows(source, Nodes, _, Options, Rows) :- source_rows(Nodes, Options, Rows).
view_rows(choices, _, Counts, _, Rows) :- choice_rows(Counts, Rows).

%!  first_rows(+Options:list, +Rows:list, -First:list) is det.
%
%   Apply the option top(Count).

first_rows(Options, Rows, First) :-
    (   option(top(Count), Options),
        length(Rows, Length),
        Length > Count
    ->  length(First, Count),
        append(First, _, Rows)
    ;   First = Rows
    ).
