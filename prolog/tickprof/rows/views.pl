:- module(tickprof_views,
          [ viewed_profile/3,           % +Source, +Options, -Profile
            profile_rows/3,             % +Profile, +Options, -Rows
            profile_view/3,             % +Profile, +Options, -View
            shows_only_counts/1,        % +Options
            first_rows/3                % +Options, +Rows, -First
          ]).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [append/3]).
:- use_module(library(option), [option/2]).
:- use_module('../base/dispatch', [dispatch_clauses/3]).
:- use_module('../base/option_table', [option_value/2]).
:- use_module('../base/view_table', [unit_default/2, view_property/3]).
:- use_module('../stacks/nodes', [unhidden_nodes/6]).
:- use_module('../profile/counts', [profile_counts/2]).
:- use_module('../profile/measure', [profile_measure/2]).
:- use_module('../profile/profile', [profile_of/3]).
:- use_module('../stacks/selection', [selects_samples/2, without_hidden/3]).
:- use_module(amounts, [rows_amounts/3]).

/** <module> From a profile and options to the rows of a view
*/

% Defines view_rows(+View, +Inputs, -Rows).
term_expansion(rows_calls, Clauses) :-
    findall(View-Call, view_property(View, rows, Call), Cases),
    dispatch_clauses(view_rows/3, Cases, Clauses).

% rows_calls adds autoload directives, and Prolog wants those of a file to be together.
:- autoload('../profile/project', [project_counts/3]).
rows_calls.

%!  shows_only_counts(+Options:list) is semidet.
%
%   The view has no times, so no selection of samples applies to it.

shows_only_counts(Options) :-
    option_value(view(Name), Options),
    \+ view_property(Name, basis, samples).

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
%   View has its `name`, its `basis`, the `unit` of its rows, what it `hides`, all its
%   `rows`, how many of them a report shows as `top`, the call tree that they come from as
%   `nodes` and as it was before hiding as `unhidden`, the `profile`, its `counts`, those
%   that fit the rows as `row_counts`, and
%   the `unusable` sources.

profile_view(Profile, Options, View) :-
    option_value(view(Name), Options),
    view_property(Name, basis, Basis),
    view_unit_defaults(Name, Options, Unit, Defaults),
    append(Options, Defaults, Settings),
    memberchk(hide(Hide), Settings),
    memberchk(top(Top), Settings),
    (   Basis == counts_alone
    ->  Unhidden = [], Unusable = []
    ;   unhidden_nodes(Profile, Unit, Hide, Options, Unhidden, Unusable)
    ),
    without_hidden(Hide, Unhidden, Nodes),
    (   Basis == counts_alone
    ->  project_counts(Profile, Options, Counts)
    ;   profile_counts(Profile, Counts)
    ),
    % Counts are those of whole runs, so they cannot stand beside a part of the samples.
    (   Basis == samples, selects_samples(Options, _)
    ->  RowCounts = []
    ;   RowCounts = Counts
    ),
    view_rows(Name, _{profile:Profile, nodes:Nodes, counts:RowCounts, options:Options}, Weighed),
    profile_measure(Profile, Measure),
    rows_amounts(Measure, Weighed, Rows),
    View = view{ name:Name, basis:Basis, unit:Unit, hides:Hide, rows:Rows, top:Top, nodes:Nodes,
                 unhidden:Unhidden, profile:Profile, counts:Counts, row_counts:RowCounts,
                 unusable:Unusable
               }.

view_unit_defaults(Name, Options, Unit, Defaults) :-
    view_property(Name, defaults, Own),
    (   view_property(Name, unit, by)
    ->  option_value(by(Unit), Options),
        findall(Option, unit_default(Unit, Option), Defaults, Own)
    ;   view_property(Name, unit, Unit),
        Defaults = Own
    ).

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
