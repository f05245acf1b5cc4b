:- module(tickprof_indexes,
          [ record_indexes/0
          ]).
:- use_module('../base/foreign', ['$tickprof_index'/5, '$tickprof_looked_up'/1]).
:- use_module('../base/private', [known_predicate/1, predicate_attribute/3]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2]).

/** <module> Log the indexes of the predicates in which samples saw lookups
*/

%!  record_indexes is det.
%
%   Reading an index neither builds nor changes one. A thread-local predicate is left
%   out, since this thread's clauses need not be those that were sampled.

record_indexes :-
    '$tickprof_looked_up'(Tables),
    forall(( member(table(Module, Name, Arity), Tables),
             current_module(Module),
             functor(Head, Name, Arity),
             known_predicate(Module:Head),
             \+ predicate_attribute(Module:Head, thread_local, 1),
             predicate_attribute(Module:Head, number_of_clauses, Clauses),
             best_indexes(Module:Head, Indexes),
             member(index(Mask-_, Depth, Speedup), [index(0-false, 0, 1)|Indexes])
           ),
           '$tickprof_index'(Module:Head, Clauses, Mask, Depth, Speedup)).

% Each bucket may have deep indexes of its own. Keep the best of those inside one argument.
best_indexes(Head, Best) :-
    findall(index(Mask-IsDeep, Depth, Speedup),
            ( predicate_attribute(Head, indexed, Indexes),
              member(Index, Indexes),
              index_parts(Index, Path, Arguments, Estimate),
              length(Path, Depth),
              (   Path = [Top|_]
              ->  IsDeep = true, add_bit(Top, 0, Mask)
              ;   IsDeep = false, foldl(add_bit, Arguments, 0, Mask)
              ),
              Mask < 1 << 32,
              Speedup is max(1, round(Estimate))
            ),
            All),
    sort(3, @>=, All, Fastest),
    sort(1, @<, Fastest, Best).

add_bit(Argument, Mask0, Mask) :-
    Mask is Mask0 \/ 1 << (Argument - 1).

% The index is on Arguments of the term that Path leads to. Version 10 gives a dict, also for an
% index that it has only planned.
index_parts(Index, Path, Arguments, Speedup) :-
    is_dict(Index),
    !,
    _{position:Path, arguments:Arguments, speedup:Speedup} :< Index,
    \+ get_dict(realised, Index, false).
index_parts(Where-hash(_, Speedup, _, _), Path, Arguments, Speedup) :-
    (   Where = deep(Steps)
    ->  once(append(Path, [Last], Steps))
    ;   Path = [], Last = Where
    ),
    (   Last = single(Argument)
    ->  Arguments = [Argument]
    ;   Last = multi(Arguments)
    ).
