:- module(tickprof_source_expansions,
          [ file_expansions/3,          % +Lines, -Expansions, +Module
            macro_goals/4,              % +Expansions, +Indicator, -Times, -Indicators
            neck_meaning/3              % +Expansions, +Neck, -Meaning
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(ordsets), [ord_subtract/3, ord_union/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(terms, [terms_at/4]).

/** <module> What a file's own expansion rules can do, told from their text

No rule is run. Expansions is a list of:

  - macro(Name/Arity, Times, Indicators): goal_expansion/2 may replace that goal, by goals
    that its clauses or the predicates that they use mention
  - neck(Neck, Meaning): term_expansion/2 turns a rule with that neck into one with the
    neck Meaning, and keeps its body whole; or Meaning is `unknown`
*/

%!  file_expansions(+Lines:compound, -Expansions:list, +Module:atom) is det.
%
%   Module has the file's syntax.

file_expansions(Lines, Expansions, Module) :-
    findall(Clause, expansion_clause(Lines, Module, Clause), Clauses),
    findall(neck(Neck, Meaning),
            ( member((term_expansion(From, To) :- Body), Clauses),
              rule_expansion(From, To, Body, Neck, Meaning)
            ),
            Necks),
    findall(Indicator-(To :- Body),
            ( member((goal_expansion(From, To) :- Body), Clauses), indicator(From, Indicator) ),
            Rules),
    macros(Rules, Lines, Module, Macros),
    append(Necks, Macros, Expansions).

expansion_clause(Lines, Module, Clause) :-
    arg(Number, Lines, Line),
    once(sub_string(Line, Before, _, _, "_expansion(")),
    Before =< 11,                       % the length of "system:goal"
    clause_at(Lines, Module, Number, Clause).

clause_at(Lines, Module, Number, (Head :- Body)) :-
    terms_at(Lines, Module, Number, Terms),
    member(term(Term, _, _), Terms),
    (   ( subsumes_term((_ :- _), Term) ; subsumes_term((_ --> _), Term) )
    ->  Term =.. [_, Qualified, Body]
    ;   Qualified = Term,
        Body = true
    ),
    (   subsumes_term(_:_, Qualified)
    ->  Qualified = _:Head
    ;   Head = Qualified
    ),
    nonvar(Head).

indicator(Term, Name/Arity) :-
    (   compound(Term)
    ->  compound_name_arity(Term, Name, Arity)
    ;   atom(Term),
        Name/Arity = Term/0
    ).

% Neck is unbound if the clause may take any term.
rule_expansion(From, _, _, _, Meaning), var(From) =>
    Meaning = unknown.
rule_expansion(From, To, Condition, Neck, Meaning) =>
    compound(From),
    compound_name_arguments(From, Neck, [Head, Body]),
    (   var(Head), var(Body),
        written_rule(Condition, To, Rule),
        compound(Rule),
        compound_name_arguments(Rule, Plain, [NewHead, NewBody]),
        memberchk(Plain, [:-, -->, =>]),
        NewHead == Head,
        ends_with(NewBody, Body)
    ->  Meaning = Plain
    ;   Meaning = unknown
    ).

% Rule is the result To, before any translation as a grammar rule.
written_rule(Condition, To, Rule), subsumes_term((!, _), Condition) =>
    arg(2, Condition, Rest),
    written_rule(Rest, To, Rule).
written_rule((Goal, !), To, Rule) =>
    written_rule(Goal, To, Rule).
written_rule(dcg_translate_rule(Written, Result), To, Rule), Result == To =>
    Rule = Written.
written_rule(Condition, To, Rule) =>
    ( Condition == true ; Condition == ! ),
    Rule = To.

ends_with(Conjunction, Body), Conjunction == Body =>
    true.
ends_with((First, Rest), Body) =>
    \+ ( sub_term(Part, First), Part == Body ),
    ends_with(Rest, Body).
ends_with(_, _) =>
    fail.

macros([], _, _, Macros) =>
    Macros = [].
macros(Rules, Lines, Module, Macros) =>
    clause_lines(Lines, ByName),
    findall(Indicator, member(Indicator-_, Rules), Indicators),
    sort(Indicators, Distinct),
    findall(macro(Indicator, Times, Made),
            ( member(Indicator, Distinct),
              (   renamings([Indicator], Rules, [], Made)
              ->  Times = optional
              ;   reachable([Indicator], mentions(Rules, ByName, Lines, Module), [], Made),
                  Times = repeated
              )
            ),
            Macros).

% Every rule for Macros, and for their results in turn, gives one goal that it spells out.
renamings([], _, Seen0, Seen) =>
    Seen = Seen0.
renamings(Macros, Rules, Seen0, Seen) =>
    findall(To, ( member(Macro, Macros), member(Macro-(To :- _), Rules) ), Results),
    maplist(plain_indicator, Results, Indicators),
    sort(Indicators, Distinct),
    ord_subtract(Distinct, Seen0, New),
    ord_union(Seen0, New, Seen1),
    renamings(New, Rules, Seen1, Seen).

plain_indicator(Goal, Name/Arity) :-
    indicator(Goal, Name/Arity),
    \+ memberchk(Name, [',', ;, '|', ->, *->, \+, :, $, @, forall, once, ignore]).

% ByName has the numbers of the lines that start with each name and a parenthesis.
clause_lines(Lines, ByName) :-
    findall(Name-Number,
            ( arg(Number, Lines, Line),
              string_code(1, Line, First),
              code_type(First, csymf),
              once(sub_string(Line, Length, _, _, "(")),
              sub_atom(Line, 0, Length, _, Name)
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    list_to_assoc(Groups, ByName).

% A macro's result is searched for goals, and so are the clauses that compute it. The
% clauses of the goals in the result are not: those run later.
reachable(Macros, Source, Seen0, Seen) :-
    Source = mentions(Rules, _, _, _),
    findall(Rule, ( member(Macro, Macros), member(Macro-Rule, Rules) ), Own),
    findall(Body, member((_ :- Body), Own), Bodies),
    helpers(Bodies, Source, [], Helpers),
    mentioned(Own-Helpers, Indicators),
    ord_subtract(Indicators, Seen0, New),
    ord_union(Seen0, New, Seen1),
    (   New == []
    ->  Seen = Seen1
    ;   reachable(New, Source, Seen1, Seen)
    ).

helpers([], _, _, Clauses) =>
    Clauses = [].
helpers(Bodies, Source, Seen0, Clauses) =>
    Source = mentions(_, ByName, Lines, Module),
    findall(Name, ( member(Body, Bodies), called_name(Body, Name) ), Names),
    sort(Names, Distinct),
    ord_subtract(Distinct, Seen0, New),
    ord_union(Seen0, New, Seen),
    findall(Clause,
            ( member(Name, New),
              get_assoc(Name, ByName, Numbers),
              member(Number, Numbers),
              clause_at(Lines, Module, Number, Clause)
            ),
            Found),
    findall(Body, member((_ :- Body), Found), Next),
    helpers(Next, Source, Seen, More),
    append(Found, More, Clauses).

% Lists and unifications hold data. Any other argument may be called.
called_name(Goal, Name) :-
    indicator(Goal, Own/Arity),
    \+ memberchk(Own/Arity, ['[|]'/2, (=)/2]),
    (   Name = Own
    ;   compound(Goal),
        arg(_, Goal, Argument),
        called_name(Argument, Name)
    ).

mentioned(Term, Indicators) :-
    findall(Indicator, ( sub_term(Part, Term), indicator(Part, Indicator) ), All),
    sort(All, Indicators).

%!  macro_goals(+Expansions:list, +Indicator:compound, -Times:atom, -Indicators:list) is semidet.
%
%   Goal expansion may replace a goal of Indicator by goals of Indicators: by one if Times
%   is `optional`, and by any number if it is `repeated`.

macro_goals(Expansions, Indicator, Times, Indicators) :-
    (   memberchk(macro(Indicator, Times, Indicators), Expansions)
    ->  true
    ;   memberchk(Indicator, [(#=)/2, (#\=)/2, (#>=)/2, (#=<)/2, (#>)/2, (#<)/2, in/2])
    ->  Times = repeated,           % as library(clpfd) expands them
        Indicators = [ clpfd_equal/2, clpfd_geq/2, clpfd_neq/2, clpfd_in/2, between/3, integer/1,
                       var/1, (is)/2, (=)/2, (=:=)/2, (=\=)/2, (>=)/2, (>)/2, true/0
                     ]
    ).

%!  neck_meaning(+Expansions:list, +Neck:atom, -Meaning:atom) is semidet.
%
%   A rule with Neck is compiled as if it had the standard neck Meaning.

neck_meaning(Expansions, Neck, Meaning) :-
    findall(Each, member(neck(Neck, Each), Expansions), Meanings),
    sort(Meanings, [Meaning]),
    Meaning \== unknown.
