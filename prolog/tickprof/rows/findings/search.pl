:- module(tickprof_finding_search,
          [ search_findings/5           % +Profile, +Counts, +Whole, +Options, -Findings
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [append/3, last/2, max_member/2, member/2, sum_list/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../../profile/counts', [is_clause_count/1]).
:- use_module('../../stacks/choice_points', [selected_entries/5, user_line/3]).
:- use_module('../../stacks/frame',
              [frame_callee/2, frame_clause/2, frame_key/2, frame_outline/2]).
:- use_module('../../stacks/resolve', [log_frames/4]).
:- use_module(callers, [is_large/4]).

/** <module> A search that builds whole candidates, and rejects nearly all

The counts must show that a test nearly always fails, and the samples that its failure goes back
into several choice points of earlier goals. With just one, there is no earlier place for the test.
*/

%!  search_findings(+Profile, +Counts:list(dict), +Whole:nonneg, +Options:list,
%!                  -Findings:list(dict)) is det.

search_findings(Profile, Counts, Whole, Options, Findings) :-
    include(nearly_always_fails, Counts, Tests),
    findall(Log,
            ( Tests \== [],
              selected_entries(Profile, Options, searches, Replayed, Entries),
              log_frames(Replayed, [user], Frames, _),
              Log = Frames-Entries
            ),
            Logs),
    findall(Finding, ( member(Test, Tests), finding(Logs, Whole, Test, Finding) ), Findings).

% A predicate that never succeeds is the body of a loop.
nearly_always_fails(Count) :-
    \+ is_clause_count(Count),
    _{calls:Calls, exits:Exits} :< Count,
    Calls >= 10000,
    Exits > 0,
    Exits * 50 =< Calls.

finding(Logs, Whole, Test, Finding) :-
    get_dict(predicate, Test, Predicate),
    \+ ends_in_fail(Logs, Predicate),
    setof(Found, generator(Logs, Predicate, Found), Places),
    findall(Sum-Place, ( member(Place, Places), open_sum(Logs, Place, Sum) ), Pairs),
    max_member((Ticks-Weight)-(Path:Line), Pairs),
    is_large(Ticks, Weight, Whole, 25),
    ( Test.exits =:= 1 -> Verb = succeeds ; Verb = succeed ),
    format(string(What), "~s almost always fails: ~D of its ~D calls ~w.",
           [Test.name, Test.exits, Test.calls, Verb]),
    Finding = _{ name:Test.name, predicate:Predicate, what:What, ticks:Ticks, total:Weight,
                 where:"in the search that starts at", file:Path, line:Line,
                 advice:"Each candidate is built whole before it is tested. Try testing each part \c
                         as soon as it is chosen."
               }.

% Such a predicate works by side effects, so its failure rejects nothing.
ends_in_fail(Logs, Predicate) :-
    member(Frames-_, Logs),
    arg(_, Frames, Frame),
    frame_key(Frame, Predicate),
    frame_outline(Frame, outline(_, _, _, Goals)),
    last(Goals, goal(Last, _, _, _)),
    memberchk(Last, [fail/0, false/0]).

% The first call that a failure of Test goes back into.
generator(Logs, Test, Path:Line) :-
    member(Frames-Entries, Logs),
    member(search(_, _, _, _, _, _, Retried, Outer, Inner), Entries),
    Retried \== [],
    once(( append(Outer, Inner, Stack),
           member(Running, Stack),
           arg(Running, Frames, Caller),
           frame_callee(Caller, Callee),
           Callee \== none,
           frame_key(Callee, Test),
           frame_clause(Caller, Clause),
           member(Point, Retried),
           arg(Point, Frames, Generator),
           frame_clause(Generator, Clause),
           user_line(Generator, Path, Line)
         )).

open_sum(Logs, Place, Ticks-Weight) :-
    findall(Own-Part, open_under(Logs, Place, Own, Part), Pairs),
    pairs_keys_values(Pairs, AllTicks, Weights),
    sum_list(AllTicks, Ticks),
    sum_list(Weights, Weight).

open_under(Logs, Path:Line, Ticks, Weight) :-
    member(Frames-Entries, Logs),
    member(search(_, _, Ticks, Weight, _, Calls, _, Outer, _), Entries),
    once(( ( member(Point, Calls) ; member(Point, Outer) ),
           arg(Point, Frames, Frame),
           user_line(Frame, Path, Line)
         )).
