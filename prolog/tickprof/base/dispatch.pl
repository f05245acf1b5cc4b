:- module(tickprof_dispatch,
          [ dispatch_clauses/3          % +Indicator, +Cases, -Clauses
          ]).
:- use_module(library(apply), [foldl/4, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).

/** <module> Compile a table's File:Call entries into ordinary clauses

Each file then loads on first use, and check/0 and saved states still see every call.
*/

%!  dispatch_clauses(+Indicator:compound, +Cases:list(pair), -Clauses:list) is det.
%
%   Clauses define Indicator, for term_expansion/2. Its first argument picks a case, its
%   second is a dict of inputs, and the others are passed on. For `view_rows/3`, the case
%   `tree-(tree:tree_rows(nodes))` becomes:
%
%       :- autoload(tree, [tree_rows/2]).
%       view_rows(tree, Inputs, Rows) :- get_dict(nodes, Inputs, Nodes), tree_rows(Nodes, Rows).

dispatch_clauses(Name/Arity, Cases, Clauses) :-
    Passed is Arity - 2,
    maplist(case_import(Passed), Cases, Imports),
    sort(Imports, Sorted),
    group_pairs_by_key(Sorted, Files),
    findall((:- autoload(File, Indicators)), member(File-Indicators, Files), Directives),
    maplist(case_clause(Name, Passed), Cases, Rules),
    append(Directives, Rules, Clauses).

case_import(Passed, _-(File:Call), File-Name/Arity) :-
    functor(Call, Name, Inputs),
    Arity is Inputs + Passed.

case_clause(Name, Passed, Case-(_:Call), (Head :- Body)) :-
    length(Rest, Passed),
    Head =.. [Name, Case, Inputs|Rest],
    Call =.. [Callee|Keys],
    maplist(input_lookup(Inputs), Keys, Values, Lookups),
    append(Values, Rest, Arguments),
    Goal =.. [Callee|Arguments],
    foldl(conjoined, Lookups, Goal, Body).

input_lookup(Inputs, Key, Value, get_dict(Key, Inputs, Value)).

conjoined(First, Then, (First, Then)).
