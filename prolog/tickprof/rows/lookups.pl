:- module(tickprof_lookup_rows,
          [ lookup_rows/3               % +Profile, +Options, -Rows
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3, partition/4]).
:- use_module(library(lists), [max_member/2, member/2, subset/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3, pairs_values/2]).
:- use_module('../stacks/frame', [frame_routine/2]).
:- use_module('../stacks/lookups', [nodes_lookups/2]).
:- use_module('../stacks/nodes', [unhidden_nodes/6]).
:- use_module('../stacks/routines', [routine_caption/2]).
:- use_module(flat, [frame_line/3]).

/** <module> The predicates that spend their time matching, and the calls that scan them

An index proves nothing, and neither does a full bucket: a loop may want all that is in it. So a
call scans only if its samples found it at clauses that cannot match, with many more to come.
*/

%!  lookup_rows(+Profile, +Options:list, -Rows:list(dict)) is det.
%
%   docs/reference.md#rows has the keys. This reads the sources.

lookup_rows(Profile, Options, Rows) :-
    unhidden_nodes(Profile, line, libraries, Options, Nodes, _),
    nodes_lookups(Nodes, Seen),
    rows_by(table_key, table_row, Seen, Rows).

:- meta_predicate
    rows_by(2, 2, +, -),
    share(1, +, -).

rows_by(KeyOf, RowOf, Seen, Rows) :-
    map_list_to_pairs(KeyOf, Seen, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    pairs_values(Groups, Lists),
    maplist(RowOf, Lists, Unsorted),
    sort(total, @>=, Unsorted, Rows).

table_key(One, Key) :-
    Key = One.searched.key.

table_row(Seen, Row) :-
    Seen = [First|_],
    routine_caption(First.searched, Caption),
    rows_by(call_key, call_row, Seen, Lines),
    table_size(Seen, Size),
    sums(Seen, Sums),
    Plain = Caption.put(Sums).put(Size).put(_{class:First.searched.class, lines:Lines}),
    (   member(Line, Lines), get_dict(scans, Line, true)
    ->  Row = Plain.put(scans, true)
    ;   member(Line, Lines), \+ get_dict(scans, Line, _)
    ->  Row = Plain
    ;   Row = Plain.put(scans, false)
    ).

% Take the figures of the run's end only if the table had that size for most of the time.
table_size(Seen, Size) :-
    include(has_final_size, Seen, Fitting),
    sums(Seen, All),
    sums(Fitting, Part),
    (   2 * Part.total > All.total
    ->  Fitting = [One|_],
        final(Clauses, _) = One.final,
        Counted = _{clauses:Clauses, exact:true}
    ;   foldl(add_clauses, Seen, 0, Sum),
        Mean is Sum // All.total,
        Counted = _{clauses:Mean, exact:false}
    ),
    (   member(Any, Seen),
        get_dict(final, Any, final(Final, Indexes)),
        2 * Final >= Counted.clauses
    ->  Size = Counted.put(indexes, Indexes)
    ;   Size = Counted
    ).

% A sample's count is rounded down, by a sixteenth at most.
has_final_size(One) :-
    _{clauses:Sampled, final:final(Final, _)} :< One,
    abs(Final - Sampled) =< Sampled / 8.

add_clauses(One, Sum0, Sum) :-
    Sum is Sum0 + One.clauses * One.weight.

sums(Seen, _{ticks:Ticks, self:Weight, total:Weight}) :-
    foldl(add_one, Seen, 0-0, Ticks-Weight).

add_one(One, Ticks0-Weight0, Ticks-Weight) :-
    Ticks is Ticks0 + One.ticks,
    Weight is Weight0 + One.weight.

share(Holds, Seen, Share) :-
    partition(Holds, Seen, Yes, No),
    sums(Yes, With),
    sums(No, Without),
    Share is With.total / (With.total + Without.total).

has(Key, Member, One) :-
    get_dict(Key, One, List),
    memberchk(Member, List).

differs(One) :-
    get_dict(differs, One, [_|_]).

call_key(One, call(Place, One.running.key, Building)) :-
    caller_caption(One.caller, Caption),
    dict_pairs(Caption, _, Place),
    ( is_building(One) -> Building = true ; Building = false ).

caller_caption(none, row{name:"<caller not known>", kind:unknown}) :-
    !.
caller_caption(Frame, Caption) :-
    frame_routine(Frame, Routine),
    Named = row{name:Routine.name, kind:code},
    (   frame_line(Frame, Path, Line)
    ->  Caption = Named.put(_{file:Path, line:Line})
    ;   Caption = Named
    ).

% Prolog was choosing a clause with no index for the call, and had one in the end.
is_building(One) :-
    has(flags, unindexed, One),
    get_dict(final, One, final(_, Indexes)),
    usable_index(Indexes, One.bound, Index),
    get_dict(depth, Index, 0),
    !.

usable_index(Indexes, Bound, Index) :-
    member(Index, Indexes),
    get_dict(arguments, Index, Arguments),
    subset(Arguments, Bound).

call_row(Seen, Row) :-
    Seen = [First|_],
    caller_caption(First.caller, Caption),
    sums(Seen, Sums),
    bound_arguments(Seen, Bound),
    (   has(flags, built_in, First)
    ->  Named = Caption.put(through, First.running.name)
    ;   Named = Caption
    ),
    (   is_building(First)
    ->  Verdict = _{building:true, scans:false}
    ;   verdict(Seen, Sums.ticks, Bound, Verdict)
    ),
    Row = Named.put(Sums).put(bound, Bound).put(Verdict).

% A head binds arguments before it fails, so most samples may see one bound that the call left open.
bound_arguments(Seen, Bound) :-
    findall(Argument, ( member(One, Seen), member(Argument, One.bound) ), All),
    sort(All, Candidates),
    include(is_nearly_always_bound(Seen), Candidates, Bound).

is_nearly_always_bound(Seen, Argument) :-
    share(has(bound, Argument), Seen, Share),
    Share >= 0.98.

% Verdict has no key `scans` where the samples leave that open.
verdict(Seen, Ticks, Bound, Verdict) :-
    Seen = [First|_],
    share(differs, Seen, Failing),
    (   Failing < 0.75
    ->  Verdict = _{scans:false}
    ;   \+ has(flags, built_in, First),
        share(has(flags, crowded), Seen, Crowded),
        Crowded < 0.4
    ->  Verdict = _{scans:false}
    ;   has(flags, built_in, First),
        share(has_small_buckets(Bound), Seen, Small),
        Small >= 0.5
    ->  Verdict = _{scans:false}
    ;   Ticks >= 5,
        is_proven(First, Seen, Bound),
        telling_argument(Seen, Bound, Argument, Inside)
    ->  Verdict = _{scans:true, argument:Argument, inside:Inside}
    ;   Verdict = _{}
    ).

% A built-in's samples tell only of the first clause, which an index may have skipped.
is_proven(First, Seen, Bound) :-
    (   has(flags, built_in, First)
    ->  share(has_no_help(Bound), Seen, Share),
        Share >= 0.75
    ;   true
    ).

has_no_help(Bound, One) :-
    best_speedup(Bound, One, Speedup),
    Speedup < 2.

has_small_buckets(Bound, One) :-
    best_speedup(Bound, One, Speedup),
    One.clauses < 32 * Speedup.

% Fails unless the table was still there when its indexes were read.
best_speedup(Bound, One, Speedup) :-
    get_dict(final, One, final(Clauses, Indexes)),
    2 * Clauses >= One.clauses,
    findall(Some, ( usable_index(Indexes, Bound, Index), get_dict(speedup, Index, Some) ), All),
    max_member(Speedup, [1|All]).

% Argument is the bound one in which the most clauses differ.
telling_argument(Seen, Bound, Argument, Inside) :-
    findall(Share-Candidate,
            ( member(Candidate, Bound), share(has(differs, Candidate), Seen, Share) ),
            Pairs),
    sort(1, @>=, Pairs, [Most-Argument|_]),
    Most >= 0.4,
    share(has(inside, Argument), Seen, Deep),
    ( 2 * Deep > Most -> Inside = true ; Inside = false ).
