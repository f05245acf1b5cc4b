:- module(child_logs,
          [ busy_options/2,             % +Options, -ChildOptions
            recorded/4,                 % +Goal, +Options, -Result, -Profile
            child_profile/2,            % +Child, -Profile
            spun/2,                     % +Profile, -Seconds
            complete/2,                 % +Profile, -Boolean
            report_says/2               % +Profile, +Words
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../../prolog/tickprof').
:- use_module(child).
:- use_module(invariants).

/** <module> Children that run busy.pl and record into the file `log`
*/

busy_options(Options, [load([Busy])|Options]) :-
    module_property(child_logs, file(Here)),
    absolute_file_name('busy.pl', Busy, [relative_to(Here)]).

recorded(Goal, Options, Result, Profile) :-
    busy_options(Options, All),
    with_child(Goal, All, Child, ( finish_child(Child, Result), child_profile(Child, Profile) )).

child_profile(Child, Profile) :-
    directory_file_path(Child.directory, log, Log),
    prof_load(Log, Profile),
    must_be_consistent(Profile).

%   The time in spin/1 and below.
spun(Profile, Seconds) :-
    prof_rows(Profile, [], Rows),
    (   member(Row, Rows),
        _{predicate:busy:spin/1, total:Total} :< Row
    ->  Seconds = Total
    ;   Seconds = 0
    ).

complete(Profile, Complete) :-
    prof_summary(Profile, Summary),
    Complete = Summary.complete.

%   Throws unless the report has each of the texts, wherever its lines break.
report_says(Profile, Texts) :-
    with_output_to(string(Report), prof_report(Profile, [])),
    normalize_space(string(Line), Report),
    maplist(must_contain(Line), Texts).

must_contain(Line, Text) :-
    (   contains(Line, Text)
    ->  true
    ;   throw(error(format("~q is not in ~q", [Text, Line]), _))
    ).
