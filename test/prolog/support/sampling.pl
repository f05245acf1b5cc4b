:- module(sampling,
          [ sampled/4,                  % :Goal, +Ticks, +Options, -Profile
            share/5,                    % +Profile, +Options, +Pattern, +Measure, -Share
            between_bounds/3,           % +Low, +High, +Value
            load_workload/1             % +Name
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(option), [merge_options/3]).
:- use_module('../../../prolog/tickprof').
:- use_module(child, [with_directory/2]).
:- use_module(invariants).

/** <module> Sample a goal until its profile means something
*/

:- meta_predicate sampled(0, +, +, -).

%!  sampled(:Goal, +Ticks:nonneg, +Options:list, -Profile) is det.
%
%   Profile is valid, has at least Ticks, and merges as many runs of Goal as that
%   takes. Options are those of profinit/1, with sample_rate(2000) as the default.
%   The logs are deleted. Throws if Goal fails, or if the ticks never come.

sampled(Goal, Ticks, Options, Profile) :-
    with_directory(Directory,
                   ( merge_options(Options, [dir(Directory), sample_rate(2000)], Recording),
                     get_time(Now),
                     Deadline is Now + 120,
                     record_logs(Goal, Ticks, Recording, Deadline, Logs),
                     prof_load(Logs, Profile)
                   )),
    must_be_consistent(Profile).

record_logs(Goal, Wanted, Options, Deadline, [Log|Logs]) :-
    (   setup_call_cleanup(profinit(Options), ( profon, \+ \+ Goal ), profend)
    ->  prof_log(Log)
    ;   throw(error(goal_failed(Goal), _))
    ),
    prof_summary(Log, Summary),
    Missing is Wanted - Summary.ticks,
    (   Missing =< 0
    ->  Logs = []
    ;   get_time(Now),
        Now < Deadline
    ->  record_logs(Goal, Missing, Options, Deadline, Logs)
    ;   throw(error(resource_error(ticks), _))
    ).

%!  share(+Profile, +Options:list, +Pattern:dict, +Measure:atom, -Share:float) is det.
%
%   The rows that match Pattern, such as `_{kind:gc}`, have this Share of the time,
%   from 0 to 1. Measure is `self` or `total`; Options are those of prof_rows/3.

share(Profile, Options, Pattern, Measure, Share) :-
    prof_rows(Profile, Options, Rows),
    aggregate_all(sum(Seconds),
                  ( member(Row, Rows), Pattern :< Row, get_dict(Measure, Row, Seconds) ),
                  Sum),
    prof_summary(Profile, Summary),
    Share is Sum / Summary.seconds.

%!  between_bounds(+Low, +High, +Value) is det.
%
%   Throws unless Low =< Value =< High, so that a failed test shows the value.

between_bounds(Low, High, Value) :-
    Least is Low,
    Most is High,
    Number is Value,
    (   Least =< Number, Number =< Most
    ->  true
    ;   throw(error(domain_error(between(Least, Most), Number), _))
    ).

%!  load_workload(+Name:atom) is det.
%
%   Load test/workloads/Name.pl into the module Name.

load_workload(Name) :-
    module_property(sampling, file(Here)),
    atom_concat('../../workloads/', Name, Relative),
    absolute_file_name(Relative, File, [relative_to(Here), file_type(prolog), access(read)]),
    load_files(Name:File, [if(not_loaded)]).
