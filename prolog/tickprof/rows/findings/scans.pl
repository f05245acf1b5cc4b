:- module(tickprof_finding_scans,
          [ scan_findings/5             % +Profile, +Nodes, +Whole, +Options, -Findings
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../stacks/lookups', [nodes_lookups/2]).
:- use_module(callers, [is_large/4]).
:- autoload('../lookups', [lookup_rows/3]).

/** <module> Tables of the user's whose clauses are tried one after the other
*/

least_percent(10).

%!  scan_findings(+Profile, +Nodes:list, +Whole:nonneg, +Options:list,
%!                -Findings:list(dict)) is det.

scan_findings(Profile, Nodes, Whole, Options, Findings) :-
    nodes_lookups(Nodes, Seen),
    include(is_suspect, Seen, Suspects),
    foldl(add(weight), Suspects, 0-0, Ticks-Weight),
    least_percent(Least),
    (   is_large(Ticks, Weight, Whole, Least / 3)
    ->  lookup_rows(Profile, Options, Rows),
        findall(Finding, ( member(Row, Rows), finding(Row, Whole, Finding) ), Findings)
    ;   Findings = []
    ).

% At least a third of a scan's time is in such samples.
is_suspect(One) :-
    _{differs:[_|_], flags:Flags} :< One,
    ( memberchk(crowded, Flags) -> true ; memberchk(built_in, Flags) ).

add(Key, Part, Ticks0-Weight0, Ticks-Weight) :-
    Ticks is Ticks0 + Part.ticks,
    Weight is Weight0 + Part.Key.

finding(Row, Whole, Finding) :-
    get_dict(class, Row, user),
    include(is_scan, Row.lines, Scans),
    Scans = [Worst|Others],
    foldl(add(total), Scans, 0-0, Ticks-Weight),
    least_percent(Least),
    is_large(Ticks, Weight, Whole, Least),
    ( get_dict(through, Worst, BuiltIn) -> string_concat(" by ", BuiltIn, By) ; By = "" ),
    ( Row.exact == true -> About = "" ; About = "about " ),
    format(string(What),
           "~s is scanned~s: ~s~D clauses, and no index tells them apart by argument ~d.",
           [Row.name, By, About, Row.clauses, Worst.argument]),
    advice(Worst.inside, Advice),
    Plain = _{ name:Row.name, predicate:Row.predicate, ticks:Ticks, total:Weight, what:What,
               advice:Advice
             },
    (   _{file:Path, line:Line} :< Worst
    ->  ( Others == [] -> Where = "called from" ; Where = "the largest part from" ),
        Finding = Plain.put(_{where:Where, file:Path, line:Line})
    ;   Finding = Plain
    ).

is_scan(Line) :-
    get_dict(scans, Line, true).

advice(true, "They differ only inside that argument. Try giving the key, or its term_hash/2, \c
              an argument of its own.").
advice(false, "Try one argument that holds the term_hash/2 of the whole key, and another \c
               predicate for any clauses that have a variable there.").
