:- module(tickprof_evidence,
          [ log_evidence/2,             % +Log, -Table
            shown_count/4               % +Profile, +Sign, -Count, -All
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(entries, [predicate_class/2, predicate_indicator/2]).
:- use_module(profile, [log_table/3, profile_logs/2]).

:- set_prolog_flag(optimise, true).

/** <module> What the closer looks at some of a log's samples have shown

The evidence of the samples that have shown the same is a dict. c/log/event.h has the meanings of
`trips`, `size` and `flags`. It also has:

  - loop, repeated: a predicate, or `none`
  - times: times(Count, Sum, Squares), of the seconds at which the samples were taken
*/

%!  log_evidence(+Log:dict, -Table:compound) is det.

log_evidence(Log, Table) :-
    log_table(Log, evidence, Logged),
    log_table(Log, predicates, Predicates),
    compound_name_arguments(Logged, _, Entries),
    maplist(entry_evidence(Predicates), Entries, List),
    compound_name_arguments(Table, table, List).

entry_evidence(Predicates, evidence(Looping, Trips, Size, Repeating, Flags, Times),
               _{loop:Loop, trips:Trips, size:Size, repeated:Repeated, flags:Flags, times:Times}) :-
    indicator(Predicates, Looping, Loop),
    indicator(Predicates, Repeating, Repeated).

indicator(Predicates, Number, Indicator) :-
    ( arg(Number, Predicates, Entry) -> predicate_indicator(Entry, Indicator) ; Indicator = none ).

%!  shown_count(+Profile, +Sign, -Count:nonneg, -All:nonneg) is det.
%
%   Count of All the samples that were looked at show Sign. That is flag(Flag), `repeat`, size(Least),
%   recursion(LeastFrames) or loop(Class, LeastTrips, MostTrips).

shown_count(Profile, Sign, Count, All) :-
    profile_logs(Profile, Logs),
    foldl(count_log(Sign), Logs, 0-0, Count-All).

count_log(Sign, Log, Sums0, Sums) :-
    log_table(Log, evidence, Table),
    compound_name_arguments(Table, _, Entries),
    ( Sign = loop(_, _, _) -> log_table(Log, predicates, Predicates) ; true ),
    foldl(count_entry(Sign, Predicates), Entries, Sums0, Sums).

count_entry(Sign, Predicates, Entry, Count0-All0, Count-All) :-
    arg(6, Entry, times(More, _, _)),
    All is All0 + More,
    ( shows(Sign, Predicates, Entry) -> Count is Count0 + More ; Count = Count0 ).

shows(flag(Flag), _, evidence(_, _, _, _, Flags, _)) :-
    memberchk(Flag, Flags).
shows(repeat, _, evidence(_, _, _, Repeated, _, _)) :-
    Repeated > 0.
shows(recursion(Least), _, evidence(_, Trips, _, _, Flags, _)) :-
    Trips >= Least,
    memberchk(frames, Flags).
shows(size(Least), _, evidence(_, _, Size, _, _, _)) :-
    Size >= Least.
shows(loop(Class, Least, Most), Predicates, evidence(Loop, Trips, _, _, _, _)) :-
    between(Least, Most, Trips),
    arg(Loop, Predicates, Entry),
    predicate_class(Entry, Class).
