:- module(tickprof_finding_arithmetic,
          [ arithmetic_findings/5       % +Profile, +Nodes, +Whole, +Options, -Findings
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(ordsets), [ord_memberchk/2]).
:- use_module('../../stacks/frame', [frame_key/2]).
:- use_module('../../stacks/sums', [sums_by_frame/3]).
:- use_module(callers, [calling_lines/4, calls_sum/3, is_large/4, user_calls/3]).

/** <module> Arithmetic that the flag optimise would compile

Compiled arithmetic calls no predicate, so any call that is seen was not compiled.
*/

%!  arithmetic_findings(+Profile, +Nodes:list, +Whole:nonneg, +Options:list,
%!                      -Findings:list(dict)) is det.

arithmetic_findings(Profile, Nodes, Whole, Options, [Finding]) :-
    user_calls(Nodes, is_arithmetic, Calls),
    calls_sum(Calls, Ticks, Weight),
    is_large(Ticks, Weight, Whole, 25),
    are_short(Nodes, Calls, Weight),
    calling_lines(Profile, Options, is_arithmetic, [Row|_]),
    !,
    Finding = _{ name:Row.name, ticks:Ticks, total:Weight, urgency: -1,
                 what:"Arithmetic is not compiled: each is/2 and comparison is a call.",
                 where:"the largest part at", file:Row.file, line:Row.line,
                 advice:"Try swipl -O, or :- set_prolog_flag(optimise, true). at the top of the file."
               }.
arithmetic_findings(_, _, _, _, []).

% Compiling saves the call, not the sum. Where the callers take little time beside it, the time is in
% big numbers or in long expressions that were built at run time.
are_short(Nodes, Calls, Weight) :-
    findall(Key, ( member(node(Frame, _, _), Calls), frame_key(Frame, Key) ), All),
    sort(All, Keys),
    sums_by_frame(is_among(Keys), Nodes, Pairs),
    memberchk(true-Callers, Pairs),
    Weight =< 6 * Callers.self.

is_among(Keys, Frame, Truth, row{}) :-
    frame_key(Frame, Key),
    ( ord_memberchk(Key, Keys) -> Truth = true ; Truth = false ).

is_arithmetic(Routine) :-
    get_dict(predicate, Routine, system:Name/2),
    memberchk(Name, [is, <, >, =<, >=, =:=, =\=]).
