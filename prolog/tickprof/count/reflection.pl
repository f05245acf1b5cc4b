:- module(tickprof_reflection,
          [ show_written_clauses/0
          ]).
:- use_module('../base/private', [internal_goal/2, predicate_attribute/3, wrap_in_context/4]).
:- use_module('../base/inner', [inner_indicator/2]).
:- use_module(restore, [instrumented_head/4]).
:- use_module(rewrite, [written_body/4, written_rule/3]).

/** <module> Show a program its clauses as they were written

Meta-interpreters, listing/1 and library(sandbox) then judge the plain program.
The sandbox is not told that a counter is safe, so it refuses code that calls one.
*/

%!  show_written_clauses is det.

show_written_clauses :-
    forall(inspects(Module:Goal, Head, Reference),
           wrap_in_context(Module:Goal, Context, Original,
                           (   tickprof_reflection:subject(Context, Head, Reference, Subject)
                           ->  tickprof_reflection:written(Goal, Subject, Original)
                           ;   Original
                           ))),
    internal_goal(property(Property, Predicate), Asking),
    wrap_in_context(Asking, _, Plain,
                    (   tickprof_reflection:differs(Property, Predicate, Found)
                    ->  Found = Property
                    ;   Plain
                    )).

inspects(system:clause(Head, _), Head, _).
inspects(system:clause(Head, _, Reference), Head, Reference).
inspects(system:nth_clause(Head, _, Reference), Head, Reference).
inspects(Goal, Head, Reference) :- internal_goal(rule(Head, Reference), Goal).

:- public subject/4, written/3, differs/3.

% The inspection is about a predicate that counts.
subject(Context, Goal, Reference, subject(Module, Head, Holder)) :-
    (   var(Reference)
    ->  instrumented_head(Context:Goal, Module:Head, Holder, _)
    ;   blob(Reference, clause),
        clause_property(Reference, predicate(Module:Stored)),
        (   inner_indicator(Stored, Name/Arity)
        ->  true
        ;   Stored = Name/Arity
        ),
        functor(Head, Name, Arity),
        instrumented_head(Module:Head, Module:_, Holder, _),
        Stored = HolderName/HolderArity,
        functor(Holder, HolderName, HolderArity),
        is_head_of(Context, Goal, Module:Head)
    ).

is_head_of(Context, Goal, Module:Head) :-
    strip_module(Context:Goal, Asked, Plain),
    (   var(Plain), Asked \== Module
    ->  Plain = Module:Head
    ;   ( Plain = Head ; Plain = Module:Head )
    ).

written(Goal, Subject, call(Original)) :-
    compound_name_arity(Original, Closure, _),
    answer(Goal, Subject, Closure).

answer(clause(_, Body), subject(Module, Head, Holder), Closure) :-
    call(Closure, Module:Holder, Stored),
    written_body(Stored, Holder, Head, Written),
    Body = Written.
answer(clause(_, Body, Reference), subject(Module, Head, Holder), Closure) :-
    call(Closure, Module:Holder, Stored, Reference),
    written_body(Stored, Holder, Head, Written),
    Body = Written.
answer(nth_clause(_, Number, Reference), subject(Module, _, Holder), Closure) :-
    call(Closure, Module:Holder, Number, Reference).
answer(rule(_, Rule), subject(Module, Head, Holder), Closure) :-
    call(Closure, Module:Holder, Stored),
    written_rule(Stored, Head, Written),
    Rule = Written.
answer(rule(_, Rule, Reference), subject(Module, Head, Holder), Closure) :-
    call(Closure, Module:Holder, Stored, Reference),
    written_rule(Stored, Head, Written),
    Rule = Written.

% Found is the property as the plain program has it, or `none`. An inner predicate lacks
% those by which the sandbox would accept it.
differs(Property, Predicate, Found) :-
    nonvar(Property),
    memberchk(Property, [interpreted, number_of_clauses(_), number_of_rules(_), ssu]),
    strip_module(Predicate, Context, Goal),
    callable(Goal),
    functor(Goal, Name, Arity, _),
    (   inner_indicator(Name/Arity, _)
    ->  Property \= number_of_clauses(_),
        Found = none
    ;   functor(General, Name, Arity),
        instrumented_head(Context:General, Module:Head, Holder, _),
        written_property(Property, Module, Head, Holder, Found)
    ).

written_property(number_of_clauses(_), Module, _, Holder, number_of_clauses(Count)) :-
    predicate_attribute(Module:Holder, number_of_clauses, Count).
written_property(number_of_rules(_), Module, Head, _, number_of_rules(Count)) :-
    findall(rule, ( clause(Module:Head, Body), Body \== true ), Rules),
    length(Rules, Count).
written_property(ssu, Module, _, Holder, ssu) :-
    predicate_attribute(Module:Holder, ssu, 1).
