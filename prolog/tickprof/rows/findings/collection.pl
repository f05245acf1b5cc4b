:- module(tickprof_finding_collection,
          [ collection_findings/5       % +Profile, +Nodes, +Whole, +Options, -Findings
          ]).
:- use_module(callers, [calling_lines/4, calls_sum/3, is_large/4, user_calls/3]).

/** <module> Collections that the program asks for
*/

%!  collection_findings(+Profile, +Nodes:list, +Whole:nonneg, +Options:list,
%!                      -Findings:list(dict)) is det.

collection_findings(Profile, Nodes, Whole, Options, Findings) :-
    (   user_calls(Nodes, is_collector, [])
    ->  Findings = []
    ;   findall(Finding, finding(Profile, Nodes, Whole, Options, Finding), Findings)
    ).

finding(Profile, Nodes, Whole, Options, Finding) :-
    collects(Name),
    user_calls(Nodes, is_named(Name), Calls),
    calls_sum(Calls, Ticks, Weight),
    is_large(Ticks, Weight, Whole, 10),
    format(string(What), "~w/0 is called by the program.", [Name]),
    Plain = _{ name:What, what:What, ticks:Ticks, total:Weight,
               advice:"Prolog collects by itself when it needs to: try leaving the call out."
             },
    (   calling_lines(Profile, Options, is_named(Name), [Row|_])
    ->  Finding = Plain.put(_{name:Row.name, where:"most of it at", file:Row.file, line:Row.line})
    ;   Finding = Plain
    ).

collects(garbage_collect).
collects(garbage_collect_atoms).
collects(garbage_collect_clauses).

is_collector(Routine) :-
    is_named(Name, Routine),
    collects(Name).

is_named(Name, Routine) :-
    get_dict(predicate, Routine, _:Name/0),
    \+ get_dict(class, Routine, user).
