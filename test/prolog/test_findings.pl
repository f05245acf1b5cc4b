:- module(test_findings, []).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(support/causes).

/** <module> Each planted cause is found first, and its repaired twin is not accused of it
*/

:- begin_tests(findings).

test(the_cause_is_first, [forall(planted(Name, Cause, Line)), Found == Cause-Line]) :-
    program_findings(Name, [First|_]),
    Found = First.cause-First.line.

test(the_twin_is_clear, forall(planted(Name, Cause, _))) :-
    atom_concat(Name, '_repaired', Twin),
    program_findings(Twin, Findings),
    assertion(\+ ( member(Finding, Findings), get_dict(cause, Finding, Cause) )).

test(an_innocent_program_gets_none, [forall(innocent(Name)), Causes == []]) :-
    program_findings(Name, Findings),
    maplist(get_dict(cause), Findings, Causes).

:- end_tests(findings).
