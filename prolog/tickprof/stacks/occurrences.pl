:- module(tickprof_occurrences,
          [ occurrence_fields/7 % +Routine, +Indicator, +Clause, +Goal, +Rules, -Fields, -Place
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module('../base/private', [is_autoloadable/2]).
:- use_module(generated, [constraint_code/3]).

/** <module> Tell which occurrence of a CHR constraint a frame is trying

CHR gives its clauses no true lines, drops the occurrences that cannot fire, and may merge
clauses. So a clause's position proves nothing. Two things do: the loop that seeks an
occurrence's partners has its number in its name, and a predicate of the program that only
one of the constraint's rules calls is called for that rule.
*/

%!  occurrence_fields(+Routine0:dict, +Indicator, +Clause, +Goal, +Rules:list, -Fields:dict,
%!                    -Place) is semidet.
%
%   Fields and Place are those of a frame that is in Clause of the generated predicate
%   Indicator, and at a goal of Goal, or of `none`. Its routine gains the key `occurrence`,
%   the name of its row of by(clause). Fails for code that tries no occurrence.

occurrence_fields(Routine0, Indicator, Clause, Goal, Rules, Fields, Place) :-
    _:Constraint = Routine0.predicate,
    constraint_code(Indicator, Constraint, Code),
    findall(Rule, ( member(Rule, Rules), arg(4, Rule, Heads), member(Constraint, Heads) ), Own),
    (   (   Code = partners(Number)
        ;   constraint_code(Goal, Constraint, partners(Number))
        ;   calling_occurrence(Own, Goal, Number)
        )
    ->  (   nth1(Number, Own, Rule)
        ->  Known = Rule-Number
        ;   Known = none,
            format(string(Name), "~s, occurrence ~d", [Routine0.name, Number])
        )
    ;   calling_rule(Own, Goal, Rule)
    ->  Known = Rule-0
    ;   Code = step(Step),
        Known = none,
        step_name(Routine0.name, Step, Clause, Name)
    ),
    (   Known = Rule-Occurrence
    ->  rule_fields(Routine0, Rule, Occurrence, Fields),
        rule_place(Rule, Goal, Place)
    ;   Fields = _{routine:Routine0.put(occurrence, Name), clause:none, outline:none},
        Place = none
    ).

calling_occurrence(Own, Goal, Number) :-
    calling_rule(Own, Goal, Rule),
    findall(Each, ( nth1(Each, Own, Other), Other =@= Rule ), [Number]).

% The generated code calls built-ins and libraries of its own accord.
calling_rule(Own, Name/Arity, Rule) :-
    \+ current_predicate(system:Name/Arity),
    \+ is_autoloadable(Name, Arity),
    include(calls(Name/Arity), Own, [Rule|Others]),
    forall(member(Other, Others), Other =@= Rule).

calls(Indicator, chr_rule(_, _, _, _, Goals)) :-
    has_goal(Goals, Indicator).

has_goal(Goals, Indicator) :-
    member(goal(Own, _, _, Inner), Goals),
    ( Own == Indicator ; has_goal(Inner, Indicator) ),
    !.

step_name(Constraint, Step, Clause, Name) :-
    (   Clause = clause(Number, _, _), Number > 0
    ->  format(string(Name), "~s, generated clause ~d.~d", [Constraint, Step, Number])
    ;   format(string(Name), "~s, generated clauses ~d", [Constraint, Step])
    ).

rule_fields(Routine, chr_rule(Given, Line, LastLine, _, _), Number, Fields) :-
    (   Given = name(Term)
    ->  format(string(Name), "~s in rule ~q", [Routine.name, Term])
    ;   format(string(Name), "~s in the rule at line ~d", [Routine.name, Line])
    ),
    _:Head/Arity = Routine.predicate,
    Fields = _{ routine:Routine.put(occurrence, Name),
                clause:clause(Number, Routine.source, Line),
                outline:outline(Head/Arity, Head, LastLine, [])
              }.

rule_place(Rule, Goal, Place) :-
    Rule = chr_rule(_, First, Last, _, Goals),
    (   calling_rule([Rule], Goal, _),
        findall(at(Line, Inner), member(goal(Goal, Line, _, Inner), Goals), [Only])
    ->  Place = Only
    ;   First =:= Last
    ->  Place = at(First, [])
    ;   Place = none
    ).
