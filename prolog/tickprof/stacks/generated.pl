:- module(tickprof_generated,
          [ generated/2                 % +Predicate, -Origin
          ]).
:- use_module(library(lists), [member/2]).

/** <module> Recognise the predicates that libraries and the compiler generate
*/

%!  generated(+Predicate:compound, -Origin:compound) is semidet.
%
%   Origin is one of:
%
%     - wrapper(Predicate): tabling or wrap_predicate/4 put it around Predicate
%     - constraint(Predicate): CHR made it for that constraint
%     - expanded(What): it stands for a `lambda` or a `maplist` in some clause
%     - tests(Unit): its clauses are the bodies of a plunit unit's tests

generated(Module:Name/Arity, Origin) :-
    atom(Name),
    origin(Name, Arity, Module, Origin),
    !.

origin(Name, Arity, Module, wrapper(Module:Plain/Arity)) :-
    (   atom_concat('$wrap$', Plain, Name)
    ;   atom_concat(Plain, ' tabled', Name)
    ).
origin(Name, _, _, expanded(maplist)) :-
    sub_atom(Name, 0, _, _, '__aux_maplist/').
origin(Name, _, _, expanded(lambda)) :-
    sub_atom(Name, 0, _, _, '__aux_yall_').
origin('unit body', 2, Module, tests(Unit)) :-
    atom_concat(plunit_, Unit, Module).
origin(Name, _, Module, constraint(Module:Constraint/Arity)) :-
    sub_atom(Name, Before, _, After, '___'),
    sub_atom(Name, _, After, 0, Suffix),
    atomic_list_concat([Digits|Rest], '__', Suffix),
    atom_number(Digits, Arity),
    integer(Arity),
    sub_atom(Name, 0, Before, _, Prefixed),
    (   Rest == []
    ->  member(Prefix, [ attach_, detach_, insert_in_, delete_, '$run_suspensions_',
                         '$insert_in_store_', '$delete_from_store_'
                       ]),
        atom_concat(Prefix, Constraint, Prefixed)
    ;   Constraint = Prefixed
    ).
