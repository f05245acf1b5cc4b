:- module(attach_cost, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(process), [process_create/3, process_kill/2, process_wait/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(library(tickprof)).
:- use_module('../../prolog/tickprof/attach/tracer', [with_tracer/5]).
:- use_module('../prolog/support/attaching', [process_state/2]).
:- use_module(catalogue, [program_file/2]).

/** <module> The time that a thread loses for each sample from outside

One tracer is stopped and continued between short slices of the same work, since the machine's speed
drifts. All figures are means. The time off the core is most of the loss, and is known more exactly.
*/

:- public slowdown/0, slowdown/3.

slice(parsing,  parse(3, 4)).
slice(golomb,   shortest_ruler(5, _)).
slice(symbolic, derived(5, x * x / (x + 1) - 3 * x, _)).
slice(database, transfers(1000)).

slowdown :-
    forall(( slice(Program, Goal), program_file(Program, File) ), slowdown(File, Goal, 400)).

%   slowdown(+File, +Goal, +Count): measures Count pairs of slices, which repeat Goal.

slowdown(File, Goal, Count) :-
    setup_call_cleanup(start_target(Target), pairs(Target, File, Goal, Count, Pairs), end_target(Target)),
    aggregate_all(sum(Stops - Own), member(took(_, _, Stops)-took(_, _, Own), Pairs), Samples),
    aggregate_all(sum(Seconds), member(_-took(Seconds, _, _), Pairs), Alone),
    excess(Pairs, 1, Lost, LostError),
    excess(Pairs, 2, OffCore, OffCoreError),
    file_base_name(File, Name),
    Scale is 1e6 / Samples,
    format("~w, attached at 250 Hz: ~3f +- ~3f; a sample costs ~0f +- ~0f us, \c
            ~0f +- ~0f of them off the core~n",
           [ Name, 1 + Lost / Alone, LostError / Alone, Lost * Scale, LostError * Scale,
             OffCore * Scale, OffCoreError * Scale
           ]).

%   What the attached slices have more of one figure, in all, and half of its 95% interval.
excess(Pairs, Figure, Sum, Error) :-
    findall(More - Less,
            ( member(Attached-Alone, Pairs), arg(Figure, Attached, More), arg(Figure, Alone, Less) ),
            Differences),
    aggregate_all(r(count, sum(Each)), member(Each, Differences), r(Count, Sum)),
    aggregate_all(sum((Each - Sum / Count) ** 2), member(Each, Differences), Squares),
    Error is 1.96 * sqrt(Squares * Count / (Count - 1)).

start_target(target(Process, In, Out)) :-
    module_property(attach_cost, file(Here)),
    absolute_file_name('attach_target.pl', Program, [relative_to(Here)]),
    current_prolog_flag(executable, Prolog),
    process_create(Prolog, ['-f', none, '-g', 'attach_target:serve', '-t', halt, Program],
                   [stdin(pipe(In)), stdout(pipe(Out)), process(Process)]).

end_target(target(Process, In, Out)) :-
    close(In),
    close(Out),
    process_wait(Process, _).

ask(target(_, In, Out), Goal, Took) :-
    format(In, "~q.~n", [Goal]),
    flush_output(In),
    read(Out, Took).

pairs(Target, File, Goal, Count, Pairs) :-
    ask(Target, ( consult(File), Goal ), _),
    ask(Target, forall(between(1, 10, _), Goal), took(Ten, _, _)),
    Times is ceiling(0.02 / (Ten / 10)),
    Slice = forall(between(1, Times, _), Goal),
    Target = target(Process, _, _),
    with_tracer(Process, 3600, [overwrite(true)], tracer(Tracer, _),
                findall(Pair, ( between(1, Count, Number), pair(Number, Target, Tracer, Slice, Pair) ),
                        Pairs)).

pair(Number, Target, Tracer, Slice, Attached-Alone) :-
    (   Number mod 2 =:= 1
    ->  alone(Target, Tracer, Slice, Alone), timed(Target, Slice, Attached)
    ;   timed(Target, Slice, Attached), alone(Target, Tracer, Slice, Alone)
    ).

% A tracer ticks as it goes on. The pause lets a slice begin anywhere between two ticks.
timed(Target, Slice, Took) :-
    Pause is 0.004 * random_float,
    sleep(Pause),
    ask(Target, Slice, Took).

alone(Target, Tracer, Slice, Took) :-
    setup_call_cleanup(stop_tracer(Target, Tracer), timed(Target, Slice, Took),
                       process_kill(Tracer, cont)).

% Tries again if the tracer has been stopped with the target in its hands.
stop_tracer(target(Process, _, _), Tracer) :-
    format(atom(File), '/proc/~d/status', [Process]),
    repeat,
    process_kill(Tracer, stop),
    sleep(0.001),
    (   process_state(Tracer, "T"),
        read_file_to_string(File, Status, []),
        sub_string(Status, _, _, _, "TracerPid:\t0\n")
    ->  !
    ;   process_kill(Tracer, cont),
        sleep(0.001),
        fail
    ).
