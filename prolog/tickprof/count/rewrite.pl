:- module(tickprof_rewrite,
          [ clause_parts/3,             % +Term, +Module, -Parts
            parts_head/2,               % +Parts, -Head
            stays_in_module/2,          % +Parts, +Module
            is_catch_all/1,             % +Parts
            commits_at_once/1,          % +Parts
            starts_with_own_call/1,     % +Parts
            is_fact/1,                  % +Parts
            only_unifies/1,             % +Parts
            inner_head/4,               % +Level, +Head, ?Clause, -Inner
            wrapper_clause/4,           % +Level, +Parts, +Unit, -Clause
            is_wrapper/2,               % +Rule, +Unit
            counting_clause/4,          % +Form, +Parts, +Unit, -Clause
            written_body/4,             % +Stored, +Holder, +Head, -Body
            written_rule/3,             % +Stored, +Head, -Rule
            inner_rule/2,               % +Rule, -Moved
            is_written_fact/1,          % +Rule
            most_general/2              % +Head, -General
          ]).
:- use_module(goals, [without_probes/2]).

/** <module> Rewrite clauses so that they count

A predicate's clauses move to an inner predicate, where they are indexed just as
before, and a wrapper takes its name. At level `calls`:

    p(X) :- '$tickprof_count'(P), '$calls$p'(X).
    '$calls$p'([_|T]) :- '$tickprof_count'(C), q, '$tickprof_count'(P), '$calls$p'(T).

Recursive calls skip the wrapper. At level `on`, the inner predicate tells which
clause has exited, and the wrapper keeps no choice point that it would not have had:

    p(X) :- Running = 0, Dropped = 0, '$tickprof_call'(P, Joining),
            (   Running == 0
            ->  '$ports$p'(X, Joining)
            ;   '$ports$p'(X, Ending), '$tickprof_exit'(Ending, Running, Dropped), true
            ).
    '$ports$p'([_|T], C) :- '$tickprof_enter'(C), q, p(T).

The foreign predicates assign the wrapper's variables, which they know by their order. The first
branch is that of a last call, which drops its frame: see c/vm/wrapper.h.

A clause is taken apart into parts(Module, Head, Neck, Lead, Goals, BodyModule).
Lead is the list of goals that must stay before the counter: a guard, a cut, or
unifications that the compiler moves into the head.

No library is used here, since the file being loaded may be one.
*/

%!  clause_parts(+Term, +Module:atom, -Parts:compound) is semidet.
%
%   Fails if Term is not a clause that Prolog would accept.

clause_parts(Term, Module0, parts(Module, Head, Neck, Lead, Goals, BodyModule)) :-
    strip_module(Module0:Term, BodyModule, Plain),
    callable(Plain),
    (   compound(Plain),
        compound_name_arguments(Plain, Neck, [Left, Body]),
        memberchk(Neck, [:-, =>, ?=>])
    ->  true
    ;   Neck = (:-), Left = Plain, Body = true
    ),
    strip_module(BodyModule:Left, Module, Head),
    callable(Head),
    functor(Head, Name, _, _),
    atom(Name),                         % [] and '[]' would share an inner predicate
    Head \= _:_, Head \= (_, _),
    (   Neck == (?=>), subsumes_term((_, !, _), Body)
    ->  Body = (Guard, !, Rest),
        Lead = [Guard, !],
        conjuncts(Rest, Goals, [])
    ;   conjuncts(Body, All, []),
        lead(Neck, All, Head, Lead, Goals)
    ).

conjuncts(Goal, Goals, Tail), var(Goal) => Goals = [Goal|Tail].
conjuncts((First, Second), Goals, Tail) =>
    conjuncts(First, Goals, Middle),
    conjuncts(Second, Middle, Tail).
conjuncts(Goal, Goals, Tail) => Goals = [Goal|Tail].

lead(:-, [Goal|All], Head, Lead, Goals), ( Goal == ! ; reaches_head([Goal|All], Head) ) =>
    Lead = [Goal|More],
    (   Goal == !
    ->  More = [], Goals = All
    ;   lead(:-, All, Head, More, Goals)
    ).
lead(_, All, _, Lead, Goals) =>
    Lead = [], Goals = All.

% The compiler looks past `true` and other unifications for one to move.
reaches_head([Goal|Goals], Head) :-
    (   is_head_unification(Goal, Head)
    ->  true
    ;   ( Goal == true ; subsumes_term(_ = _, Goal) )
    ->  reaches_head(Goals, Head)
    ).

is_head_unification(Goal, Head) :-
    current_prolog_flag(optimise_unify, true),
    compound(Head),
    subsumes_term(_ = _, Goal),
    Goal = (Left = Right),
    (   var(Left), nonvar(Right)
    ->  Variable = Left
    ;   nonvar(Left), var(Right)
    ->  Variable = Right
    ),
    arg(_, Head, Argument),
    Argument == Variable,
    !.

%!  parts_head(+Parts:compound, -Head:compound) is det.
%
%   Head is qualified.

parts_head(parts(Module, Head, _, _, _, _), Module:Head).

%!  stays_in_module(+Parts:compound, +Module:atom) is semidet.
%
%   Both the head and the body are of Module.

stays_in_module(parts(Module, _, _, _, _, Module), Module).

%!  is_catch_all(+Parts:compound) is semidet.
%
%   A call that gets as far as this clause always enters it.

is_catch_all(parts(_, Head, Neck, Lead, _, _)) :-
    Neck \== (?=>),
    ( Lead == [] ; Lead == [!] ),
    most_general(Head, General),
    Head =@= General,
    !.

%!  most_general(+Head:callable, -General:callable) is det.

most_general(Head, General) :-
    functor(Head, Name, Arity, Type),
    functor(General, Name, Arity, Type).

%!  commits_at_once(+Parts:compound) is semidet.
%
%   A call that enters this clause enters no other.

commits_at_once(parts(_, _, Neck, Lead, _, _)) :-
    (   Neck == (=>)
    ->  true
    ;   last_is_cut(Lead)
    ).

last_is_cut([Goal|Goals]) :-
    (   Goals == []
    ->  Goal == !
    ;   last_is_cut(Goals)
    ).

%!  starts_with_own_call(+Parts:compound) is semidet.

starts_with_own_call(Parts) :-
    Parts = parts(_, _, _, _, [First|_], _),
    is_own_call(Parts, First).

is_own_call(parts(Module, Head, _, _, _, Module), Goal) :-
    callable(Goal),
    functor(Head, Name, Arity, _),
    functor(Goal, Name, Arity, _).

%!  is_fact(+Parts:compound) is semidet.
%
%   Each entry of this clause is followed by one exit.

is_fact(parts(_, _, _, _, Goals, _)) :-
    ( Goals == [] ; Goals == [true] ),
    !.

%!  only_unifies(+Parts:compound) is semidet.
%
%   The whole body moves into the head. Once counted, this rule decompiles as a fact does.

only_unifies(parts(_, _, :-, Lead, [], _)) :-
    \+ last_is_cut(Lead).

%!  inner_head(+Level:atom, +Head:callable, ?Clause, -Inner:callable) is det.

inner_head(Level, Head, Clause, Inner) :-
    (   compound(Head)
    ->  compound_name_arguments(Head, Name, Arguments)
    ;   Name = Head, Arguments = []
    ),
    (   Level == on
    ->  format(atom(InnerName), '$ports$~w', [Name]),
        concatenated(Arguments, [Clause], All)
    ;   format(atom(InnerName), '$calls$~w', [Name]),
        All = Arguments
    ),
    Inner =.. [InnerName|All].

%!  wrapper_clause(+Level:atom, +Parts:compound, +Unit:integer, -Clause:compound) is det.
%
%   Parts are those of the first clause. The wrapper is of its kind, since a predicate cannot
%   hold both kinds, not even while it gets its own clauses back.

wrapper_clause(Level, parts(_, Written, Neck, _, _, _), Unit, Clause) :-
    most_general(Written, Head),
    wrapper_body(Level, Head, Unit, Body),
    ( Neck == (:-) -> Clause = (Head :- Body) ; Clause = (Head => Body) ).

wrapper_body(calls, Head, Unit, ('$tickprof_count'(Unit), Inner)) :-
    inner_head(calls, Head, _, Inner).
% As the last call, the exit port would be blamed for a determinism error.
wrapper_body(on, Head, Unit,
             (   Running = 0, Dropped = 0, '$tickprof_call'(Unit, Joining),
                 (   Running == 0
                 ->  Last
                 ;   Inner, '$tickprof_exit'(Ending, Running, Dropped), true
                 )
             )) :-
    inner_head(on, Head, Joining, Last),
    inner_head(on, Head, Ending, Inner).

%!  is_wrapper(+Rule:callable, +Unit:integer) is semidet.
%
%   The decompiled Rule is the wrapper of the predicate with that Unit.

is_wrapper(Rule, Unit) :-
    rule_parts(Rule, _, _, _, Body),
    strip_module(Body, _, Goals),
    memberchk(Goals, [('$tickprof_count'(Unit), _), (_ = 0, _ = 0, '$tickprof_call'(Unit, _), _)]).

%!  counting_clause(+Form, +Parts:compound, +Unit:integer, -Clause:compound) is det.
%
%   Form is one of:
%
%     - in_place: the clause keeps its name
%     - calls(Recursion): Recursion is `wrapped`, `direct`, or counted(Predicate)
%       if direct calls must add to that unit, other than the first goal
%     - on
%     - goals(Goals): the clause keeps its name, and Goals have their probes already
%     - ports(Goals, Ending): as `on`, but Goals count, and Ending is the unit that exits

counting_clause(goals(Goals), Parts, _, Clause) :-
    arg(2, Parts, Head),
    assembled(Parts, Head, Goals, Clause).
counting_clause(ports(Goals, Ending), Parts, _, Clause) :-
    arg(2, Parts, Head),
    inner_head(on, Head, Ending, Inner),
    assembled(Parts, Inner, Goals, Clause).
counting_clause(in_place, Parts, Unit, Clause) :-
    Parts = parts(_, Head, _, _, Goals, _),
    assembled(Parts, Head, ['$tickprof_count'(Unit)|Goals], Clause).
counting_clause(calls(Recursion), Parts, Unit, Clause) :-
    Parts = parts(_, Head, _, _, Goals, _),
    inner_head(calls, Head, _, Inner),
    (   Recursion == wrapped
    ->  Direct = Goals
    ;   Goals = [First|Rest], is_own_call(Parts, First)
    ->  inner_head(calls, First, _, Uncounted),
        direct_goals(Rest, Parts, Recursion, Others),
        Direct = [Uncounted|Others]
    ;   direct_goals(Goals, Parts, Recursion, Direct)
    ),
    assembled(Parts, Inner, ['$tickprof_count'(Unit)|Direct], Clause).
counting_clause(on, Parts, Unit, Clause) :-
    Parts = parts(_, Head, Neck, _, Goals, _),
    (   is_fact(Parts)
    ->  Counting = Goals
    ;   Counting = ['$tickprof_enter'(Unit)|Goals]
    ),
    (   Neck == (:-)
    ->  inner_head(on, Head, Unit, Inner),
        Body = Counting
    ;   inner_head(on, Head, Which, Inner),     % the head of a => rule binds nothing
        Body = [Which = Unit|Counting]
    ),
    assembled(Parts, Inner, Body, Clause).

direct_goals([], _, _, []).
direct_goals([Goal|Goals], Parts, Recursion, [Direct|Directs]) :-
    direct_goal(Goal, Parts, Recursion, Direct),
    direct_goals(Goals, Parts, Recursion, Directs).

direct_goal(Goal, Parts, Recursion, Direct) :-
    (   is_own_call(Parts, Goal)
    ->  inner_head(calls, Goal, _, Inner),
        (   Recursion = counted(Predicate)
        ->  Direct = ('$tickprof_count'(Predicate), Inner)
        ;   Direct = Inner
        )
    ;   control(Goal, Name, Goals)
    ->  direct_goals(Goals, Parts, Recursion, Directs),
        compound_name_arguments(Direct, Name, Directs)
    ;   Direct = Goal
    ).

control(Goal, Name, Goals) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, Goals),
    memberchk(Name-Goals, [(',')-[_, _], (;)-[_, _], (->)-[_, _], (*->)-[_, _], (\+)-[_]]).

assembled(Parts, Head, Goals, BodyModule:Clause) :-
    Parts = parts(Module, _, Neck, Lead, Written, BodyModule),
    (   Lead-Written == []-[true],
        concatenated(Counting, [true], Goals)
    ->  true
    ;   Counting = Goals
    ),
    concatenated(Lead, Counting, All),
    conjunction(All, Body),
    Clause =.. [Neck, Module:Head, Body].

%!  written_rule(+Stored:callable, +Head:callable, -Rule:callable) is det.
%
%   Undo counting_clause/4 on a decompiled clause of the predicate of Head.

written_rule(Stored, General, Rule) :-
    rule_parts(Stored, Neck, Holder, Guard, Counting),
    most_general(General, Head),
    (   ( inner_head(calls, Head, _, Holder) ; inner_head(on, Head, _, Holder) )
    ->  true
    ;   Head = Holder
    ),
    written_body(Counting, Holder, Head, Body),
    parts_rule(Neck, Head, Guard, Body, Rule).

%!  inner_rule(+Rule:callable, -Moved:callable) is det.
%
%   Moved is the decompiled Rule as one of the inner predicate of level `calls`.

inner_rule(Rule, Moved) :-
    rule_parts(Rule, Neck, Head, Guard, Body),
    inner_head(calls, Head, _, Inner),
    parts_rule(Neck, Inner, Guard, Body, Moved).

%!  is_written_fact(+Rule:callable) is semidet.
%
%   Rule, as written_rule/3 gives it, has no body.

is_written_fact(Rule) :-
    rule_parts(Rule, :-, _, _, Body),
    Body == true.

% Guard is [] or [Goal].
rule_parts(Rule, Neck, Head, Guard, Body) :-
    (   Rule =.. [Found, Left, Right],
        memberchk(Found, [:-, =>, ?=>])
    ->  Neck = Found, Body = Right
    ;   Neck = (:-), Left = Rule, Body = true
    ),
    ( Left = (Head, Goal) -> Guard = [Goal] ; Head = Left, Guard = [] ).

parts_rule(Neck, Head, Guard, Body, Rule) :-
    ( Guard = [Goal] -> Left = (Head, Goal) ; Left = Head ),
    ( Neck-Body == (:-)-true -> Rule = Left ; Rule =.. [Neck, Left, Body] ).

%!  written_body(+Stored:callable, +Holder:callable, +Head:callable, -Body:callable) is det.
%
%   Stored is the body of a clause whose head is Holder, and was Head.

written_body(Module:Stored, Holder, Head, Body), atom(Module) =>
    written_body(Stored, Holder, Head, Plain),
    (   Plain == true
    ->  Body = true
    ;   Body = Module:Plain
    ).
written_body(Stored, Holder, Head, Body) =>
    without_probes(Stored, Unprobed),
    conjuncts(Unprobed, Goals0, []),
    (   inner_head(on, Head, Which, Holder), var(Which)
    ->  without_first(( Marked = _ ), Marked == Which, Goals0, Goals1)
    ;   Goals1 = Goals0
    ),
    without_first('$tickprof_count'(_), Unprobed == Stored, Goals1, Goals2),
    indirect_goals(Goals2, Head, Goals),
    conjunction(Goals, Body).

without_first(_, _, [], []) :-
    !.
without_first(Pattern, Test, [Goal|Goals], Rest) :-
    (   \+ \+ ( subsumes_term(Pattern, Goal), Pattern = Goal, call(Test) )
    ->  Rest = Goals
    ;   Rest = [Goal|Others],
        without_first(Pattern, Test, Goals, Others)
    ).

indirect_goals([], _, Goals) => Goals = [].
indirect_goals(['$tickprof_count'(_), Inner|Stored], Head, Goals), outer_call(Inner, Head, _) =>
    indirect_goals([Inner|Stored], Head, Goals).
indirect_goals([First|Stored], Head, Goals) =>
    (   outer_call(First, Head, Goal)
    ->  true
    ;   control(First, Name, Branches)
    ->  indirect_branches(Branches, Head, Indirect),
        compound_name_arguments(Goal, Name, Indirect)
    ;   Goal = First
    ),
    Goals = [Goal|Others],
    indirect_goals(Stored, Head, Others).

indirect_branches([], _, []).
indirect_branches([Stored|Branches], Head, [Body|Bodies]) :-
    conjuncts(Stored, Direct, []),
    indirect_goals(Direct, Head, Goals),
    conjunction(Goals, Body),
    indirect_branches(Branches, Head, Bodies).

outer_call(Inner, Head, Goal) :-
    callable(Inner),
    most_general(Head, Goal),
    inner_head(calls, Goal, _, Inner).

conjunction([], true).
conjunction([Goal|Goals], Body) :-
    (   Goals == []
    ->  Body = Goal
    ;   Body = (Goal, Rest),
        conjunction(Goals, Rest)
    ).

concatenated([], List, List).
concatenated([Element|Front], Back, [Element|List]) :-
    concatenated(Front, Back, List).
