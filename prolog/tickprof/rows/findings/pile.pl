:- module(tickprof_finding_pile,
          [ pile_findings/4             % +Profile, +Whole, +Options, -Findings
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../../stacks/choice_points',
              [selected_entries/5, unsupported_selection/2, user_line/3]).
:- use_module('../../stacks/frame', [frame_clause/2, frame_routine/2]).
:- use_module('../../stacks/resolve', [log_frames/4]).
:- use_module(callers, [is_large/4]).

/** <module> Choice points that pile up

What a pile costs is memory. Its time is that of the collections and shifts while it stood.
*/

%!  pile_findings(+Profile, +Whole:nonneg, +Options:list, -Findings:list(dict)) is det.

pile_findings(Profile, Whole, Options, Findings) :-
    findall(Origin-Pile, growing_pile(Profile, Options, Origin, Pile), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(Finding, ( member(Group, Groups), finding(Whole, Group, Finding) ), Findings).

growing_pile(Profile, Options, Origin, Pile) :-
    \+ unsupported_selection(Options, _),
    selected_entries(Profile, Options, piles, Log, Entries),
    include(is_growing, Entries, Growing),
    Growing \== [],
    log_frames(Log, [user], Frames, _),
    member(Pile, Growing),
    Pile = pile(_, _, _, _, _, _, OwnerPoint, CallerPoint, _, _),
    arg(OwnerPoint, Frames, Owner),
    arg(CallerPoint, Frames, Caller),
    origin(Owner, Caller, Origin).

is_growing(pile(_, _, _, _, _, _, _, _, Count, true)) :-
    Count >= 5000.

% Only an origin in the user's code can be repaired.
origin(Owner, Caller, origin(Kind, Name, Predicate, Path, Line)) :-
    frame_routine(Owner, Routine),
    _{name:Name, predicate:Predicate} :< Routine,
    (   \+ get_dict(origin, Routine, _),
        frame_clause(Owner, clause(Number, _, _)),
        Number > 0,
        user_line(Owner, Path, Line)
    ->  Kind = clause(Number)
    ;   user_line(Caller, Path, Line),
        Kind = call
    ).

finding(Whole, origin(Kind, Name, Predicate, Path, Line)-Piles, Finding) :-
    foldl(add_pile, Piles, sum(0, 0, 0, 0, 0), sum(Ticks, Weight, CostTicks, Cost, Count)),
    is_large(Ticks, Weight, Whole, 10),
    wording(Kind, Name, Subject, Noun, Advice),
    Least is Count // 1000 * 1000,
    format(string(What), "~s leaves choice points that pile up: at least ~D, and growing.",
           [Subject, Least]),
    format(string(Where), "in collections and stack shifts meanwhile. The ~w is at", [Noun]),
    Finding = _{ name:Name, predicate:Predicate, what:What, advice:Advice, ticks:CostTicks,
                 total:Cost, urgency:1, where:Where, file:Path, line:Line
               }.

add_pile(pile(_, _, Ticks, Weight, CostTicks, Cost, _, _, Count, _),
         sum(Ticks0, Weight0, CostTicks0, Cost0, Count0),
         sum(Ticks1, Weight1, CostTicks1, Cost1, Count1)) :-
    Ticks1 is Ticks0 + Ticks,
    Weight1 is Weight0 + Weight,
    CostTicks1 is CostTicks0 + CostTicks,
    Cost1 is Cost0 + Cost,
    Count1 is max(Count0, Count).

wording(clause(Number), Name, Subject, clause,
        "Each keeps frames and terms alive. Unless you need the other solutions, commit with a \c
         cut or ->, or let the first argument tell the clauses apart.") :-
    format(string(Subject), "Clause ~d of ~s", [Number, Name]).
wording(call, Name, Subject, call,
        "Each keeps frames and terms alive. Unless you need the other solutions, put once/1 \c
         around the call.") :-
    format(string(Subject), "A call of ~s", [Name]).
