:- module(tickprof_finding_stacks,
          [ stacks_findings/5           % +Profile, +Nodes, +Whole, +Options, -Findings
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../../stacks/choice_points', [unsupported_selection/2]).
:- use_module('../../stacks/frame', [frame_key/2, frame_routine/2]).
:- use_module('../../stacks/samples', [samples_sum/3]).
:- use_module('../../stacks/sums', [is_collection/1]).
:- use_module('../memory', [bytes_text/2, memory_rows/3, thread_stacks/3]).
:- use_module(callers, [is_large/4]).

/** <module> Stacks that fill

Garbage does not count, since it is cheap to collect. The cost is that of the collections and shifts
that the program did not ask for. A snapshot of the holders collects too, and can leave the program
few collections of its own. So with snapshots, stacks that near their limit are reported at any cost.
*/

%!  stacks_findings(+Profile, +Nodes:list, +Whole:nonneg, +Options:list,
%!                  -Findings:list(dict)) is det.

stacks_findings(Profile, Nodes, Whole, Options, Findings) :-
    (   \+ unsupported_selection(Options, _),
        fullest(Profile, Options, Full),
        foldl(add_markers(is_collection), Nodes, 0-0, Ticks-Weight),
        foldl(add_markers(==(profiler)), Nodes, 0-0, _-Profiler),
        Program is Whole - Profiler,
        memory_rows(Profile, Options, Holders),
        ( is_large(Ticks, Weight, Program, 20) ; nears_limit(Full), Holders \== [] )
    ->  finding(Full, Holders, Finding),
        Findings = [Finding.put(_{ticks:Ticks, total:Weight})]
    ;   Findings = []
    ).

nears_limit(full(Live, Limit, _)) :-
    Live >= Limit // 5.

fullest(Profile, Options, Full) :-
    thread_stacks(Profile, Options, Threads),
    findall(full(Live, Limit, Thread),
            ( member(Peak, Threads),
              _{thread:Thread, points:Points} :< Peak,
              member(Point, Points),
              _{local:Local, kept:Kept, limit:Limit} :< Point,
              Live is Local + Kept,
              Live >= min(64_000_000, Limit // 5)
            ),
            All),
    sort(1, @>=, All, [Full|_]).

:- meta_predicate add_markers(1, +, +, -).

add_markers(IsWanted, node(Frame, Samples, Children), Sum0, Sum) :-
    frame_key(Frame, Key),
    frame_routine(Frame, Routine),
    (   call(IsWanted, Key)
    ->  samples_sum(Samples, Ticks, Weight),
        Sum0 = Ticks0-Weight0,
        Ticks1 is Ticks0 + Ticks,
        Weight1 is Weight0 + Weight,
        Sum = Ticks1-Weight1
    ;   get_dict(predicate, Routine, _:garbage_collect/0)
    ->  Sum = Sum0
    ;   foldl(add_markers(IsWanted), Children, Sum0, Sum)
    ).

finding(full(Live, Limit, Thread), Holders, Finding) :-
    bytes_text(Live, Size),
    bytes_text(Limit, Most),
    format(string(Filling), "The stacks of thread ~w fill: at least ~s stay in use, of ~s",
           [Thread, Size, Most]),
    (   main_holder(Holders, Thread, Live, Holder),
        advice(Holder.kind, Advice)
    ->  Share is round(100 * Holder.bytes / Holder.stacks),
        format(string(What), "~s, and ~d% is held by ~s.", [Filling, Share, Holder.name]),
        findall(Key-Value,
                ( member(Key, [name, predicate, file, line]), get_dict(Key, Holder, Value) ),
                Pairs),
        Finding = _{ what:What, advice:Advice,
                     where:"in collections and stack shifts. The predicate is at"
                   }.put(Pairs)
    ;   format(string(What), "~s, and collections and stack shifts take time.", [Filling]),
        next_step(Holders, Advice),
        Finding = _{name:"<stacks>", what:What, advice:Advice}
    ).

% A snapshot of far smaller stacks may be of another phase.
main_holder(Holders, Thread, Live, Holder) :-
    once(( member(Holder, Holders), get_dict(thread, Holder, Thread) )),
    4 * Holder.stacks >= Live,
    3 * Holder.bytes >= Holder.stacks.

next_step([], "To learn who holds them, record again with memory(true).").
next_step([_|_], "No one holder is known to have most of them: view(memory) lists the largest.").

advice(argument, "Keep only what is needed later, or handle the items one at a time.").
advice(variable, "A term lives until the last goal that uses it. Try taking what you need from it \c
                  earlier, or handle the items one at a time.").
advice(global_variable, "Its value is never collected: drop the parts that are no longer needed.").
advice(frames, "A frame stays until its last call. Try making the recursive call the last, with an \c
                accumulator.").
advice(choice_points, "Unless you need the other solutions, commit with a cut, -> or once/1.").
