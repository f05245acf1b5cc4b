:- module(tickprof_duplicates,
          [ distinct_logs/2,            % +Logs, -Distinct
            is_part_of/2                % +Log, +Other
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module(run_bytes, [run_size/2, with_run_stream/3]).

/** <module> Notice a run that is given twice

It may come under one name, through a link, as a copy, within a merged log, or as
a copy that was taken while it ran. The pieces of a run share its header, so only
their bytes tell them from copies.
*/

chunk_size(8192).

%!  distinct_logs(+Logs:list(dict), -Distinct:list(dict)) is det.
%
%   Distinct has, in their order, the Logs that are no part of another. Warns of the rest.

distinct_logs(Logs, Distinct) :-
    foldl(keyed_by_header, Logs, Pairs, 1, _),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    foldl(distinct_of_run, Groups, Kept, []),
    keysort(Kept, Ordered),
    pairs_values(Ordered, Distinct).

% Logs that state no start time may be alike and yet of different runs.
keyed_by_header(Log, Run-(Position-Log), Position, Next) :-
    (   Log.start_time =:= 0
    ->  Run = Log.file-Log.offset
    ;   Run = Log.start_time-Log.process
    ),
    Next is Position + 1.

% Sorted by their bytes, a log stands just before one that it is a part of.
distinct_of_run(_-[Only], Kept, Tail) =>
    Kept = [Only|Tail].
distinct_of_run(_-Entries, Kept, Tail) =>
    maplist(keyed_by_bytes, Entries, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Neighbours),
    without_parts(Neighbours, Kept, Tail, Repeats),
    sort(Repeats, Warnings),
    forall(member(Warning, Warnings), print_message(warning, tickprof(Warning))).

% Of equal logs, the one that was given first is last, and so stays.
keyed_by_bytes(Position-Log, bytes(First, Size, Rank)-(Position-Log)) :-
    run_size(Log, Size),
    with_run_stream(Log, In, read_chunk(In, Size, First)),
    Rank is -Position.

without_parts([Position-Log|Entries], Kept, Tail, Repeats) :-
    (   Entries = [_-Next|_]
    ->  (   is_part_of(Log, Next)
        ->  Kept = Others,
            Repeats = [same_run(Log.file, Next.file)|More]
        ;   Kept = [Position-Log|Others],
            Repeats = More
        ),
        without_parts(Entries, Others, Tail, More)
    ;   Kept = [Position-Log|Tail],
        Repeats = []
    ).

%!  is_part_of(+Log:dict, +Other:dict) is semidet.
%
%   The blocks of Other start with all those of Log.

is_part_of(Log, Other) :-
    Log.start_time =:= Other.start_time,
    run_size(Log, Size),
    run_size(Other, OtherSize),
    Size =< OtherSize,
    with_run_stream(Log, In, with_run_stream(Other, OtherIn, same_bytes(Size, In, OtherIn))).

same_bytes(Left, In, OtherIn) :-
    (   Left =< 0
    ->  true
    ;   read_chunk(In, Left, Bytes),
        read_chunk(OtherIn, Left, Bytes),
        chunk_size(Size),
        Rest is Left - Size,
        same_bytes(Rest, In, OtherIn)
    ).

read_chunk(In, Left, Bytes) :-
    chunk_size(Size),
    Length is min(Size, Left),
    read_string(In, Length, Bytes).
