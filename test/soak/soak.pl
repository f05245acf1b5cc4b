:- module(soak,
          [ soak/1                      % +Samples
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/2, nth0/3]).
:- use_module(suite).

/** <module> Run SWI-Prolog's tests under the profiler, round after round
*/

:- dynamic
    plain_result/3,                     % File, Company, Result
    finding/2.                          % crash, hang or difference; Text
:- multifile user:message_hook/3.

% A child that starts and stops the profiler leaves several logs, and each is read.
user:message_hook(tickprof(newer_log(_, _)), warning, _).

%!  soak(+Samples:positive_integer) is semidet.
%
%   Run whole rounds until there are that many samples. Fails on any finding,
%   and lists the findings again at the end.

soak(Wanted) :-
    maplist(suite_files, ['GC/test_*', 'thread/*', 'tabling/test_*', 'core/test_*'], Groups),
    append(Groups, Files),
    rounds(0, Files, Wanted, 0),
    forall(finding(_, Text), writeln(Text)),
    \+ finding(_, _).

rounds(Round, Files, Wanted, Samples0) :-
    Kinds = [cpu-2, cpu-0, wall-2],
    length(Kinds, Count),
    Index is Round mod Count,
    nth0(Index, Kinds, Clock-Company),
    foldl(soak_file(Clock, Company), Files, Samples0, Samples),
    Next is Round + 1,
    length(Files, FileCount),
    maplist(finding_count, [crash, hang, difference], [Crashes, Hangs, Differences]),
    format("Round ~d (~d files, ~w time, ~d threads that start and stop): ~D samples so far; \c
            ~d crashes, ~d hangs, ~d differing results~n",
           [Next, FileCount, Clock, Company, Samples, Crashes, Hangs, Differences]),
    Samples > Samples0,
    (   Samples >= Wanted
    ->  true
    ;   rounds(Next, Files, Wanted, Samples)
    ).

finding_count(Kind, Count) :-
    aggregate_all(count, finding(Kind, _), Count).

soak_file(Clock, Company, File, Samples0, Samples) :-
    suite_result(File, Clock, Company, Result, Taken),
    Samples is Samples0 + Taken,
    (   happens_plainly(File, Company, Result)
    ->  (   Result = _-_
        ->  true
        ;   format("~w: ~q, but also without the profiler~n", [File, Result])
        )
    ;   kind(Result, Kind),
        setof(Plain, plain_result(File, Company, Plain), Plains),
        format(string(Text), "~w (~w time, ~d threads that start and stop): ~w: ~q, \c
                              against ~q without the profiler",
               [File, Clock, Company, Kind, Result, Plains]),
        assertz(finding(Kind, Text)),
        writeln(Text)
    ).

% Some of these tests depend on timing, so a difference has to outlast several plain runs.
happens_plainly(File, Company, Result) :-
    plain_result(File, Company, Result),
    !.
happens_plainly(File, Company, Result) :-
    between(1, 5, _),
    suite_result(File, plain, Company, Plain, _),
    assertz(plain_result(File, Company, Plain)),
    Plain == Result,
    !.

kind(hang, hang).
kind(crash(_), crash).
kind(_-_, difference).
