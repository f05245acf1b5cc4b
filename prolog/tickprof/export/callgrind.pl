:- module(tickprof_callgrind,
          [ write_callgrind/3           % +Profile, +Options, +Out
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [sum_list/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../tally', [samples_sum/3]).
:- use_module(plain_name).
:- use_module(stacks).

/** <module> Callgrind's format, in microseconds

Its readers take a function's total to be the sum of the calls into it. So a call of
a function that is already on the stack is left out, and the roots are called by
`<all>`, which is frame 0. Calls are not counted: each says that it happened once.
*/

%!  write_callgrind(+Profile, +Options:list, +Out:stream) is det.

write_callgrind(Profile, Options, Out) :-
    export_nodes(Profile, line, Options, Nodes),
    numbered_stacks(line, Nodes, List, Stacks),
    compound_name_arguments(Frames, frames, List),
    empty_assoc(Nothing),
    phrase(costs(Stacks, Frames, 0, Nothing, 0, Whole), Costs),
    keysort(Costs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    format(Out, "# callgrind format~nversion: 1~ncreator: tickprof~npositions: line~n\c
                 events: Microseconds~nsummary: ~d~n", [Whole]),
    maplist(write_cost(Out, Frames), Groups).

% Gives (Frame-self)-Time and (Frame-calls(Callee))-Time.
costs([], _, _, _, Time, Time) -->
    [].
costs([stack(Number, Samples, Inner)|Stacks], Frames, Caller, Running0, Time0, Time) -->
    { samples_sum(Samples, _, Self),
      arg(Number, Frames, Frame),
      put_assoc(Frame.function, Running0, true, Running)
    },
    [(Number-self)-Self],
    costs(Inner, Frames, Number, Running, Self, Total),
    (   { get_assoc(Frame.function, Running0, _) }
    ->  []
    ;   [(Caller-calls(Number))-Total]
    ),
    { Time1 is Time0 + Total },
    costs(Stacks, Frames, Caller, Running0, Time1, Time).

write_cost(Out, Frames, (Number-What)-Times) :-
    sum_list(Times, Time),
    numbered_frame(Number, Frames, Frame),
    write_function(Out, "fl", "fn", Frame),
    % A clause may be in another file than its predicate's first.
    (   get_dict(file, Frame, Path),
        \+ get_dict(file, Frame.routine, Path)
    ->  Line = 0
    ;   Line = Frame.get(line, 0)
    ),
    (   What = calls(CalleeNumber)
    ->  numbered_frame(CalleeNumber, Frames, Callee),
        write_function(Out, "cfl", "cfn", Callee),
        format(Out, "calls=1 ~d~n", [Callee.routine.get(line, 0)])
    ;   true
    ),
    format(Out, "~d ~d~n", [Line, Time]).

numbered_frame(0, _, frame{function:0, routine:row{name:"<all>"}}) :-
    !.
numbered_frame(Number, Frames, Frame) :-
    arg(Number, Frames, Frame).

% With an id in front, a name that starts with a parenthesis is not taken for one.
write_function(Out, FileKey, NameKey, Frame) :-
    one_line(Frame.routine.get(file, "???"), File),
    one_line(Frame.routine.name, Name),
    Id is Frame.function + 1,
    format(Out, "~s=(~d) ~s~n~s=(~d) ~s~n", [FileKey, Id, File, NameKey, Id, Name]).
