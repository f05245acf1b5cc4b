:- module(tickprof_dump_rows,
          [ dump_rows/3                 % +Profile, -Rows, -Unusable
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../profile/memory', [log_stack_series/2]).
:- use_module('../profile/profile', [log_table/3, profile_logs/2]).
:- use_module('../stacks/nodes', [profile_nodes/6]).
:- use_module('../stacks/frame', [frame_activity/2, frame_role/2, frame_routine/2]).
:- use_module('../stacks/samples', [samples_depth/2, samples_state/2, samples_thread/2]).
:- use_module(flat, [unit_key/4]).

/** <module> Each thread's stack, from a log that has one sample of each
*/

%!  dump_rows(+Profile, -Rows:list(dict), -Unusable:list) is det.
%
%   A row has a thread's `name`, `state`, `depth` and `frames`, innermost first. A frame has the
%   keys of a row by line, and `frame`, which is `replaced` if a last call has taken it off the
%   stack, `marker` if it is no predicate's, else `live`. Where they are known, a row has the
%   bytes in use on the stacks `local`, `global` and `trail`, and their `limit`. Unusable is as
%   for log_frames/4.

dump_rows(Profile, Rows, Unusable) :-
    profile_nodes(Profile, line, none, [], Nodes, Unusable),
    foldl(node_stacks([]), Nodes, Stacks, []),
    profile_logs(Profile, [Log]),
    log_table(Log, threads, Threads),
    log_stack_series(Log, Series),
    findall(Rank-Row,
            ( arg(_, Threads, Thread),
              thread_row(Stacks, Thread, Plain),
              with_sizes(Series, Thread, Plain, Row),
              thread_rank(Thread, Row.state, Rank)
            ),
            Ranked),
    keysort(Ranked, Sorted),
    pairs_values(Sorted, Rows).

node_stacks(Callers, node(Frame, Samples, Children)) -->
    foldl(stack([Frame|Callers]), Samples),
    foldl(node_stacks([Frame|Callers]), Children).

stack(Frames, Samples) -->
    { samples_thread(Samples, Thread) },
    [stack(Thread, Samples, Frames)].

thread_row(Stacks, Thread, thread{name:Name, state:State, depth:Depth, frames:Rows}) :-
    atom_string(Thread, Name),
    (   member(stack(Thread, Samples, Frames), Stacks)
    *-> samples_state(Samples, State),
        samples_depth(Samples, Depth),
        frame_rows(Frames, Rows)
    ;   State = unknown, Depth = 0, Rows = []
    ).

% Threads may share a name, and then it is not known whose sizes are whose.
with_sizes(Series, Thread, Plain, Row) :-
    (   memberchk(Thread-[Point], Series)
    ->  _{local:Local, global:Global, trail:Trail, limit:Limit} :< Point,
        Row = Plain.put(_{local:Local, global:Global, trail:Trail, limit:Limit})
    ;   Row = Plain
    ).

% What a frame has called may be among the frames that are left out, and so is not known to be gone.
frame_rows([Gap, Callee|Frames], Rows), frame_role(Gap, unread), frame_activity(Callee, gone-_) =>
    frame_rows([Gap|Frames], Rows).
frame_rows([Frame|Frames], Rows) =>
    Rows = [Row|Others],
    frame_row(Frame, Row),
    frame_rows(Frames, Others).
frame_rows([], Rows) =>
    Rows = [].

frame_row(Frame, Row) :-
    unit_key(line, Frame, _, Caption),
    del_dict(gc, Caption, _, Plain),
    frame_activity(Frame, Phase-_),
    (   frame_routine(Frame, Routine), get_dict(class, Routine, marker)
    ->  Row = Plain.put(frame, marker)
    ;   memberchk(Phase, [replaced, gone])
    ->  Row = Plain.put(frame, replaced)
    ;   Row = Plain.put(frame, live)
    ).

thread_rank(main, _, Rank) => Rank = 0.
thread_rank(_, waiting, Rank) => Rank = 2.
thread_rank(_, _, Rank) => Rank = 1.
