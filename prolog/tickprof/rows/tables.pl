:- module(tickprof_table_rows,
          [ table_rows/2,               % +Tree, -Rows
            tabled_predicates/2,        % +Tree, -Tabled
            is_wrapper_of/2             % ?Predicate, +Frame
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module('../profile/names', [predicate_text/3]).
:- use_module('../profile/tables', [profile_tables/2]).
:- use_module('../stacks/routines', [routine_fields/2]).
:- use_module('../tree/sums', [arc_sums/4, key_sums/3, sum_of/3]).
:- use_module('../tree/tree', [without_hidden/3]).

/** <module> The rows of the tables view

A row is a tabled predicate. Its `self` is the work of tabling itself, with the collections that this
sets off. If the census has seen its tables, it has `tables`, `answers`, `bytes` and
`reevaluated`, and as `figures` one of `exact`, `about` and `at_least`.

The census is taken as the run closes, so a run that was killed or is still open has none.
*/

%!  table_rows(+Tree:dict, -Rows:list(dict)) is det.

table_rows(Tree, Rows) :-
    tabled_predicates(Tree, Tabled),
    maplist(get_dict(row), Tabled, Unsorted),
    sort(self, @>=, Unsorted, Rows).

%!  tabled_predicates(+Tree:dict, -Tabled:list(dict)) is det.
%
%   Each has its `row`, and where they are known its `census` and its `routine`.

tabled_predicates(Tree, Tabled) :-
    profile_tables(Tree.profile, Censuses),
    pairs_keys(Censuses, Counted),
    arc_sums(wrapper_key, tabling_key, Tree, Arcs),
    findall(Predicate, ( member(Arc, Arcs), get_dict(caller, Arc, Predicate), Predicate \== none ),
            All, Counted),
    sort(All, Predicates),
    key_sums(key_among(Predicates), Tree, Totals),
    without_hidden(builtins, Tree, Shown),
    arc_sums(wrapper_or_none, own_work_key, Shown, Own),
    maplist(tabled(Censuses, Totals, Own), Predicates, Tabled).

%!  is_wrapper_of(?Predicate:compound, +Frame:dict) is semidet.

is_wrapper_of(Predicate, Frame) :-
    _{wrapper:true, key:Predicate} :< Frame.

wrapper_key(Frame, Predicate) :-
    is_wrapper_of(Predicate, Frame).

wrapper_or_none(Frame, Key) :-
    ( is_wrapper_of(Predicate, Frame) -> Key = Predicate ; Key = none ).

tabling_key(Frame, tabling) :-
    get_dict(key, Frame, Module:Name/_),
    Module == '$tabling',
    sub_atom(Name, 0, _, _, start_).

key_among(Predicates, Frame, Key) :-
    get_dict(key, Frame, Key),
    memberchk(Key, Predicates).

own_work_key(Frame, Key) :-
    (   is_wrapper_of(Predicate, Frame)
    ->  Key = wrapper(Predicate)
    ;   memberchk(Frame.key, [gc, shift, reevaluated, resumed]),
        Key = marker
    ).

tabled(Censuses, Totals, Own, Predicate, Tabled) :-
    findall(Arc, ( member(Arc, Own), is_own_work(Predicate, Arc) ), Arcs),
    sum_of(ticks, Arcs, Ticks),
    sum_of(self, Arcs, Self),
    (   member(Sum, Totals), get_dict(key, Sum, Predicate)
    ->  routine_fields(Sum.frame.routine, Fields),
        Timed = Fields.put(_{ticks:Ticks, self:Self, total:Sum.total}),
        Known = _{routine:Sum.frame.routine, total_ticks:Sum.total_ticks}
    ;   predicate_text(Predicate, [], Name),
        Timed = row{name:Name, kind:code, predicate:Predicate, ticks:0, self:0, total:0},
        Known = _{}
    ),
    (   memberchk(Predicate-Census, Censuses)
    ->  census_fields(Census, Figures),
        Tabled = Known.put(_{row:Timed.put(Figures), census:Census})
    ;   Tabled = Known.put(row, Timed)
    ).

is_own_work(Predicate, Arc) :-
    ( Arc.key == marker -> Arc.caller == Predicate ; Arc.key == wrapper(Predicate) ).

census_fields(Census, _{ tables:Census.tables, answers:Census.answers, bytes:Census.bytes,
                         reevaluated:Census.reevaluated, figures:Figures
                       }) :-
    (   memberchk(least, Census.flags)
    ->  Figures = at_least
    ;   memberchk(estimated, Census.flags)
    ->  Figures = about
    ;   Figures = exact
    ).
