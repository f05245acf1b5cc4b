:- module(tickprof_lookup_rows,
          [ lookup_rows/2,              % +Tree, -Rows
            lookup_sums/2               % +Tree, -Seen
          ]).
:- use_module(library(apply), [convlist/3, foldl/4, include/3, maplist/3, partition/4]).
:- use_module(library(lists), [max_member/2, member/2, subset/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3, pairs_values/2]).
:- use_module('../stacks/frame', [frame_line/3, visible_classes/2]).
:- use_module('../stacks/routines', [routine_fields/2]).
:- use_module('../tree/sums', [arc_sums/4, sum_of/3]).
:- use_module('../tree/tree', [tree_with_lines/3]).

/** <module> The predicates that spend their time matching, and the calls that scan them

An index proves nothing, and neither does a full bucket: a loop may want all that is in it. So a
call scans only if its samples found it at clauses that cannot match, with many more to come.
*/

% A head binds arguments before it fails, so most samples may see one bound that the call left open.
least_share(bound, 0.98).
% Of a scan's time, at clauses that cannot match. A loop that wants every clause has less.
least_share(failing, 0.75).
% Of that time, with many clauses to come. The rest of a long scan is its last few.
least_share(crowded, 0.4).
% Of a built-in's time, for an index to explain it, and for the lack of one to do so.
least_share(small_buckets, 0.5).
least_share(no_help, 0.75).
% Of a scan's time, at clauses that differ in the argument that is blamed.
least_share(telling, 0.4).
% Of a predicate's time, in samples that saw it churn. Each collection hides that for a moment.
least_share(churn, 0.5).

% Fewer ticks may all have met one unlucky call.
least_ticks(5).

% An index that does not halve the clauses is no help.
least_speedup(2).

% As LOG_MANY_CLAUSES in c/log/event.h.
many_clauses(32).

%!  lookup_rows(+Tree:dict, -Rows:list(dict)) is det.
%
%   docs/reference.md#rows has the keys. This reads the sources. Indexes are logged as the run
%   closes. So they are not known for a piece that is read without the last one, nor for a
%   predicate that is thread-local or was emptied. A line is `through` a built-in if the lookup is
%   that of retract/1, retractall/1 or clause/2.

lookup_rows(Tree, Rows) :-
    visible_classes(libraries, Classes),
    tree_with_lines(Classes, Tree, Lined),
    lookup_sums(Lined, Seen),
    rows_by(table_key, table_row, Seen, Rows).

%!  lookup_sums(+Tree:dict, -Seen:list(dict)) is det.
%
%   Each of Seen is the `lookup` of a frame, with `ticks`, `weight`, the routine that was `running`,
%   and as `caller` the nearest frame of the user's code, or `none`.

lookup_sums(Tree, Seen) :-
    arc_sums(caller_key, matching_key, Tree, Arcs),
    convlist(arc_lookup, Arcs, Seen).

% Frames that are missing may hide a nearer caller.
caller_key(Frame, Key) :-
    _{class:Class, role:Role, number:Number} :< Frame,
    ( Class == user -> Key = Number ; memberchk(Role, [elided, unread]), Key = none ).

matching_key(Frame, Number) :-
    _{lookup:Lookup, phase:Phase, number:Number} :< Frame,
    ( memberchk(Phase, [select, head]) -> true ; memberchk(built_in, Lookup.flags) ).

arc_lookup(Arc, Seen) :-
    _{frame:Frame, ticks:Ticks, self:Weight} :< Arc,
    Weight > 0,
    ( Arc.caller == none -> Caller = none ; Caller = Arc.caller_frame ),
    Seen = Frame.lookup.put(_{ticks:Ticks, weight:Weight, running:Frame.routine, caller:Caller}).

:- meta_predicate
    rows_by(2, 2, +, -),
    share(1, +, -),
    mostly(+, 1, +).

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
    routine_fields(First.searched, Fields),
    rows_by(call_key, call_row, Seen, Lines),
    table_size(Seen, Size),
    sums(Seen, Sums),
    ( mostly(churn, has(flags, churn), Seen) -> Churn = _{churn:true} ; Churn = _{} ),
    Plain = Fields.put(Sums).put(Size).put(Churn).put(_{class:First.searched.class, lines:Lines}),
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
        Mean is round(Sum / All.total),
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
    sum_of(ticks, Seen, Ticks),
    sum_of(weight, Seen, Weight).

mostly(What, Holds, Seen) :-
    share(Holds, Seen, Share),
    least_share(What, Least),
    Share >= Least.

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
    caller_fields(One.caller, Fields),
    dict_pairs(Fields, _, Place),
    ( is_building(One) -> Building = One.bound ; Building = false ).

caller_fields(none, row{name:"<caller not known>", kind:unknown}) :-
    !.
caller_fields(Frame, Fields) :-
    Named = row{name:Frame.routine.name, kind:code},
    (   frame_line(Frame, Path, Line)
    ->  Fields = Named.put(_{file:Path, line:Line})
    ;   Fields = Named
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
    caller_fields(First.caller, Fields),
    sums(Seen, Sums),
    bound_arguments(Seen, Bound),
    (   has(flags, built_in, First)
    ->  Named = Fields.put(through, First.running.name)
    ;   Named = Fields
    ),
    (   is_building(First)
    ->  Verdict = _{building:true, scans:false}
    ;   verdict(Seen, Sums.ticks, Bound, Verdict)
    ),
    Row = Named.put(Sums).put(bound, Bound).put(Verdict).

bound_arguments(Seen, Bound) :-
    findall(Argument, ( member(One, Seen), member(Argument, One.bound) ), All),
    sort(All, Candidates),
    include(is_nearly_always_bound(Seen), Candidates, Bound).

is_nearly_always_bound(Seen, Argument) :-
    mostly(bound, has(bound, Argument), Seen).

% Verdict has no key `scans` where the samples leave that open.
verdict(Seen, Ticks, Bound, Verdict) :-
    Seen = [First|_],
    (   (   \+ mostly(failing, differs, Seen)
        ;   has(flags, built_in, First)
        ->  mostly(small_buckets, has_small_buckets(Bound), Seen)
        ;   \+ mostly(crowded, has(flags, crowded), Seen)
        )
    ->  Verdict = _{scans:false}
    ;   least_ticks(Least),
        Ticks >= Least,
        is_proven(First, Seen, Bound),
        telling_argument(Seen, Bound, Argument, Inside)
    ->  Verdict = _{scans:true, argument:Argument, inside:Inside}
    ;   Verdict = _{}
    ).

% A built-in's samples tell only of the first clause, which an index may have skipped.
is_proven(First, Seen, Bound) :-
    (   has(flags, built_in, First)
    ->  mostly(no_help, has_no_help(Bound), Seen)
    ;   true
    ).

has_no_help(Bound, One) :-
    best_speedup(Bound, One, Speedup),
    least_speedup(Least),
    Speedup < Least.

has_small_buckets(Bound, One) :-
    best_speedup(Bound, One, Speedup),
    many_clauses(Many),
    One.clauses < Many * Speedup.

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
    least_share(telling, Least),
    Most >= Least,
    share(has(inside, Argument), Seen, Deep),
    ( 2 * Deep > Most -> Inside = true ; Inside = false ).
