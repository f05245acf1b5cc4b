:- module(tickprof_forwarders,
          [ remember_inner/4,           % +Level, +Head, +Owner, +Unit
            store_forwarders/0
          ]).
:- use_module('../base/private',
              [is_reloading/1, predicate_attribute/3, store_rule/3]).
:- use_module(rewrite, [inner_head/4]).

/** <module> Let the calls that are under way outlive a reload at another level

Their clauses go on to call an inner predicate, which the reload would remove. So that gets one
clause, which calls the new definition. It is part of the reload, so no thread sees a gap.
*/

:- dynamic inner/6.                     % Name, Arity, Module, Level, Owner, Unit

%!  remember_inner(+Level:atom, +Head:compound, +Owner:atom, +Unit:integer) is det.
%
%   Owner gives the predicate of the qualified Head, which counts in Unit, an inner one.

remember_inner(Level, Module:Head, Owner, Unit) :-
    functor(Head, Name, Arity, _),
    retractall(inner(Name, Arity, Module, Level, _, _)),
    assertz(inner(Name, Arity, Module, Level, Owner, Unit)).

%!  store_forwarders is det.
%
%   Call this at the end of each file that is loaded.

store_forwarders :-
    forall(( prolog_load_context(source, Owner),
             is_reloading(Owner),
             inner(Name, Arity, Module, Level, Owner, Unit),
             functor(Head, Name, Arity),
             inner_head(Level, Head, Unit, Inner),
             has_clause(Module:Head),
             \+ has_clause(Module:Inner)
           ),
           store_forwarder(Module, Inner, Head, Owner)).

% A reload sees only its own clauses.
has_clause(Head) :-
    predicate_attribute(Head, number_of_clauses, Count),
    Count > 0.

store_forwarder(Module, Inner, Head, Owner) :-
    (   predicate_attribute(Module:Head, transparent, 1)
    ->  functor(Inner, Name, Arity),
        module_transparent(Module:Name/Arity)
    ;   true
    ),
    source_location(File, Line),
    store_rule(Module:(Inner :- Head), Owner, File:Line).
