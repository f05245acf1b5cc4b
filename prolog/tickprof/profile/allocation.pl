:- module(tickprof_allocation_log,
          [ must_fit_allocation/1,      % +Options
            allocation_log/2,           % +Timed, -Log
            has_allocation/1            % +Log
          ]).
:- use_module(library(apply), [foldl/4, foldl/6, include/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../base/foreign', ['$tickprof_table'/3]).
:- use_module(entries, [count_ports/2, goal_bytes/2, goal_clause/2, goal_point/3]).

/** <module> A log under the measure `allocation`

Bytes are counted by goal, and not sampled. So each goal that has allocated becomes a stack of one
frame, with no tick and its bytes as the weight, and the views read these as they read samples.
*/

%!  must_fit_allocation(+Options:list) is det.
%
%   Refuse the options that need a sample's callers, thread, labels or time.

must_fit_allocation(Options) :-
    (   member(Option, Options),
        needs_samples(Option),
        functor(Option, Name, 1),
        functor(First, Name, 1),
        memberchk(First, Options),
        First == Option
    ->  throw(error(tickprof_needs_samples(Option), _))
    ;   true
    ).

needs_samples(view(View)) => \+ memberchk(View, [flat, source, tree, graph]).
needs_samples(by(Unit)) => \+ memberchk(Unit, [predicate, clause, line, module, file]).
needs_samples(Option) =>
    functor(Option, Name, _),
    memberchk(Name, [thread, label, focus, ignore, from, to]).

%!  has_allocation(+Log:dict) is semidet.

has_allocation(Log) :-
    '$tickprof_table'(Log.replay, goals, Goals),
    \+ compound_name_arity(Goals, _, 0).

%!  allocation_log(+Timed:dict, -Log:dict) is det.
%
%   Log has `tables` and `calls` that take the place of those of its replay.

allocation_log(Timed, Log) :-
    (   has_allocation(Timed)
    ->  true
    ;   throw(error(tickprof_no_allocation(Timed.file, Timed.ended), _))
    ),
    entries(Timed, goals, has_bytes, Goals),
    maplist(goal_clause, Goals, ClauseList),
    foldl(goal_stack, Goals, PointList, Calls, 1, _),
    foldl(add_bytes, Goals, 0, Bytes),
    entries(Timed, counts, is_uncounted, Uncounted),
    compound_name_arguments(Clauses, clauses, ClauseList),
    compound_name_arguments(Points, points, PointList),
    compound_name_arguments(Counts, counts, Uncounted),
    Log = Timed.put(_{ measure:allocation, clauses:Clauses, calls:call(0, [], Calls),
                       tables:tables{points:Points, counts:Counts, threads:threads(all)},
                       weight:Bytes, ticks:0, accounted:0, lost_ticks:0, lost_weight:0,
                       unknown_weight:0, queued:0
                     }).

:- meta_predicate entries(+, +, 1, -).

entries(Log, Name, Test, Entries) :-
    '$tickprof_table'(Log.replay, Name, Table),
    compound_name_arguments(Table, _, All),
    include(Test, All, Entries).

has_bytes(Goal) :-
    goal_bytes(Goal, Bytes),
    Bytes > 0.

is_uncounted(Count) :-
    count_ports(Count, Ports),
    get_dict(uncounted, Ports, _).

goal_stack(Goal, Point, call(Number, [leaf(1, running, 0, 0, Bytes, 0)], []), Number, Next) :-
    goal_point(Goal, Number, Point),
    goal_bytes(Goal, Bytes),
    Next is Number + 1.

add_bytes(Goal, Sum0, Sum) :-
    goal_bytes(Goal, Bytes),
    Sum is Sum0 + Bytes.
