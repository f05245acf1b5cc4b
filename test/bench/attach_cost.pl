:- module(attach_cost, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2, nextto/3]).
:- use_module(library(process), [process_create/3, process_kill/2, process_wait/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(library(tickprof)).
:- use_module('../../prolog/tickprof/attach/tracer', [with_tracer/5]).
:- use_module(catalogue, [program_file/2]).

/** <module> The time that a thread loses for each sample from outside

One tracer is stopped and continued between short slices of the same work. The machine's speed varies
so much that their ratio is still rough, so the loss is also measured in two parts that vary less: the
time off the core, and the CPU time that a stop adds. All figures are means, with 95% intervals.
*/

:- public slowdown/0, slowdown/3.

job(parsing,  parse(2, 1)).
job(golomb,   shortest_ruler(3, _)).
job(symbolic, derived(3, x * x / (x + 1) - 3 * x, _)).
job(database, transfers(20)).

slowdown :-
    forall(( job(Program, Goal), program_file(Program, File) ), slowdown(File, Goal, 400)).

%   slowdown(+File, +Goal, +Count): measures Count pairs of slices, which repeat Goal.

slowdown(File, Goal, Count) :-
    setup_call_cleanup(start_target(Target), pairs(Target, File, Goal, Count, Pairs), end_target(Target)),
    pair_quotient(Pairs, attached(seconds), alone(seconds), Ratio-RatioError),
    pair_quotient(Pairs, extra(off_core), extra(stops), Off-OffError),
    file_base_name(File, Name),
    format("~w, attached at 250 Hz: ~3f +- ~3f; for each sample, ~0f +- ~0f us off the core",
           [Name, Ratio, RatioError, Off * 1e6, OffError * 1e6]),
    (   has_short_runs(Pairs)
    ->  pair_quotient(Pairs, attached(covariance), attached(variance), On-OnError),
        format(" and ~0f +- ~0f us on it, which makes ~3f", [On * 1e6, OnError * 1e6, 1 + 250 * (Off + On)])
    ;   true
    ),
    nl.

% A run that takes a good part of a period has more stops because it is slow, not only the reverse.
has_short_runs(Pairs) :-
    pair_quotient(Pairs, alone(seconds), alone(runs), Seconds-_),
    Seconds < 0.001.

%   The quotient of the sums of two figures over all pairs.
pair_quotient(Pairs, Above, Below, Quotient-Error) :-
    findall(A-B, ( member(Pair, Pairs), of_pair(Above, Pair, A), of_pair(Below, Pair, B) ), Parts),
    aggregate_all(r(sum(A), sum(B)), member(A-B, Parts), r(Dividend, Divisor)),
    Quotient is Dividend / Divisor,
    aggregate_all(sum((A - Quotient * B) ** 2), member(A-B, Parts), Squares),
    Error is 1.96 * sqrt(Squares) / Divisor.

of_pair(attached(Figure), Runs-_, Sum) :-
    aggregate_all(sum(Part), part(Figure, Runs, Part), Sum).
of_pair(alone(Figure), _-Runs, Sum) :-
    aggregate_all(sum(Part), part(Figure, Runs, Part), Sum).
of_pair(extra(Figure), Pair, Attached - Alone) :-
    of_pair(attached(Figure), Pair, Attached),
    of_pair(alone(Figure), Pair, Alone).

part(runs, Runs, 1) :- member(_, Runs).
part(seconds, Runs, Seconds) :- member(took(Seconds, _, _), Runs).
part(off_core, Runs, Seconds - Cpu) :- member(took(Seconds, Cpu, _), Runs).
part(stops, Runs, Stops) :- member(took(_, _, Stops), Runs).
part(covariance, Runs, Cpu * Stops) :- step(Runs, Cpu, Stops).
part(variance, Runs, Stops * Stops) :- step(Runs, _, Stops).

% What a run has more than the one before, which saw the same speed. The first has cold caches.
step([_|Runs], Cpu - CpuBefore, Stops - StopsBefore) :-
    nextto(took(_, CpuBefore, StopsBefore), took(_, Cpu, Stops), Runs).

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

ask(target(_, In, Out), Slice, Runs) :-
    format(In, "~q.~n", [Slice]),
    flush_output(In),
    read(Out, Runs).

pairs(Target, File, Goal, Count, Pairs) :-
    ask(Target, 1-( consult(File), Goal ), _),
    slice(Target, Goal, Slice),
    Target = target(Process, _, _),
    with_tracer(Process, 3600, [overwrite(true)], tracer(Tracer, _),
                findall(Pair, ( between(1, Count, Number), pair(Number, Target, Tracer, Slice, Pair) ),
                        Pairs)).

% A run takes 0.4 ms at least, since the target's notes between two take 0.05 and are not timed.
slice(Target, Goal, Runs-forall(between(1, Times, _), Goal)) :-
    ask(Target, 5-forall(between(1, 4, _), Goal), Trials),
    aggregate_all(min(Seconds / 4), member(took(Seconds, _, _), Trials), Once),
    Times is ceiling(0.0004 / Once),
    Runs is ceiling(0.02 / (Times * Once)).

pair(Number, Target, Tracer, Slice, Attached-Alone) :-
    (   Number mod 2 =:= 1
    ->  alone(Target, Tracer, Slice, Alone), timed(Target, Slice, Attached)
    ;   timed(Target, Slice, Attached), alone(Target, Tracer, Slice, Alone)
    ).

% A tracer ticks as it goes on. The pause lets a slice begin anywhere between two ticks.
timed(Target, Slice, Runs) :-
    Pause is 0.004 * random_float,
    sleep(Pause),
    ask(Target, Slice, Runs).

alone(Target, Tracer, Slice, Runs) :-
    setup_call_cleanup(stop_tracer(Target, Tracer), timed(Target, Slice, Runs),
                       process_kill(Tracer, cont)).

% Tries again if the tracer has been stopped with any of the target's threads in its hands.
stop_tracer(target(Process, _, _), Tracer) :-
    repeat,
    process_kill(Tracer, stop),
    sleep(0.001),
    (   all_threads_show(Tracer, "State:\tT"),
        all_threads_show(Process, "TracerPid:\t0\n")
    ->  !
    ;   process_kill(Tracer, cont),
        sleep(0.001),
        fail
    ).

all_threads_show(Process, Text) :-
    format(atom(Pattern), '/proc/~d/task/*/status', [Process]),
    expand_file_name(Pattern, Files),
    forall(member(File, Files),
           ( read_file_to_string(File, Status, []), sub_string(Status, _, _, _, Text) )).
