:- module(tickprof_profile_lookups,
          [ log_lookups/2               % +Log, -Lookups
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(entries, [predicate_indicator/2]).
:- use_module(profile, [log_table/3]).

/** <module> What a log's samples saw of lookups, with the indexes at the run's end

A lookup is a dict. c/log/event.h has the meanings of `clauses`, `bound`, `differs`, `inside`
and `flags`; sets of arguments are lists here. It also has:

  - predicate: its number in the log's table
  - final: final(Clauses, Indexes) when the run was closed, or `unread`. An index is a dict with
    `arguments`, `depth` and `speedup`.
*/

%!  log_lookups(+Log:dict, -Lookups:compound) is det.
%
%   Lookups has an argument for each number that a program point can have as its lookup.

log_lookups(Log, Lookups) :-
    log_table(Log, lookups, Table),
    compound_name_arguments(Table, _, Entries),
    (   Entries == []
    ->  Lookups = Table
    ;   log_table(Log, predicates, Predicates),
        log_table(Log, indexes, Indexes),
        % A predicate has several numbers if its first clause changed between two pieces.
        findall(Indicator-Index,
                ( arg(_, Indexes, Index), entry_indicator(Predicates, Index, Indicator) ),
                Pairs),
        sort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        list_to_assoc(Groups, Finals),
        maplist(entry_lookup(Predicates, Finals), Entries, List),
        compound_name_arguments(Lookups, lookups, List)
    ).

entry_indicator(Predicates, Entry, Indicator) :-
    arg(1, Entry, Number),
    arg(Number, Predicates, Predicate),
    predicate_indicator(Predicate, Indicator).

entry_lookup(Predicates, Finals, Entry, Lookup) :-
    Entry = lookup(Number, Clauses, BoundMask, DiffersMask, InsideMask, Flags),
    maplist(mask_arguments, [BoundMask, DiffersMask, InsideMask], [Bound, Differs, Inside]),
    (   entry_indicator(Predicates, Entry, Indicator),
        get_assoc(Indicator, Finals, Logged)
    ->  Logged = [index(_, Count, _, _, _)|_],
        findall(index{arguments:Arguments, depth:Depth, speedup:Speedup},
                ( member(index(_, _, Mask, Depth, Speedup), Logged),
                  Mask > 0,
                  mask_arguments(Mask, Arguments)
                ),
                Indexes),
        Final = final(Count, Indexes)
    ;   Final = unread
    ),
    Lookup = lookup{ predicate:Number, clauses:Clauses, bound:Bound, differs:Differs,
                     inside:Inside, flags:Flags, final:Final
                   }.

mask_arguments(0, []) :-
    !.
mask_arguments(Mask, [Argument|Arguments]) :-
    Argument is lsb(Mask) + 1,
    Rest is Mask /\ (Mask - 1),
    mask_arguments(Rest, Arguments).
