:- module(slices, []).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(tickprof)).
:- use_module(catalogue, [program_file/2]).
:- use_module(estimate, [ratio_estimate/2]).

/** <module> Small slowdowns, from many short slices of work in one process

A shared machine's speed drifts by more than a tenth within seconds, which whole runs
cannot average out in any reasonable time. Slices of about 10 ms see the same speed as
their neighbours.
*/

:- public cost/1, over_floor/1, idle/1, deep/0.

%   slice(?Program, -Pairs, -Goal)

slice(golomb,        1000, shortest_ruler(5, _)).
slice(parsing,       1000, parse(3, 4)).
slice(symbolic,      1000, forall(between(1, 3, _), derived(5, x * x / (x + 1) - 3 * x, _))).
slice(queens,        1000, (numlist(1, 8, Rows), findall(Queens, placed(Rows, [], Queens), _))).
slice(reverse,       1000, (numlist(1, 30, List), forall(between(1, 300, _), reversed(List, _)))).
slice(database,      1000, transfers(1000)).
slice(state_machine, 1000, run(10000)).
slice(idlers,        1000, in_two_threads(400000)).
slice(deep_rec,      40,   main).

cost(noise) :-
    !,
    compare_slices("Not sampling, against itself", [symbolic], [], paused-paused).
cost(Rate) :-
    format(string(Title), "~D Hz against not sampling", [Rate]),
    compare_slices(Title, [golomb, parsing, symbolic, queens, reverse, database, state_machine],
                   [sample_rate(Rate)], paused-sampling).

over_floor(Rate) :-
    format(string(Title), "~D Hz against the floor", [Rate]),
    compare_slices(Title, [golomb, parsing, symbolic], [sample_rate(Rate)], floor-shimmed).

idle(Clock) :-
    format(string(Title), "64 threads, 62 idle, ~w time against not sampling", [Clock]),
    compare_slices(Title, [idlers], [time(Clock)], paused-sampling).

deep :-
    compare_slices("Under up to 1,000,000 frames, against not sampling", [deep_rec], [],
                   paused-sampling).

compare_slices(Title, Programs, Options, Settings) :-
    format("~s~n", [Title]),
    maplist(program_ratios(Options, Settings), Programs, Groups),
    (   Groups = [_, _|_]
    ->  print_estimate('geometric mean', Groups), nl
    ;   true
    ).

program_ratios(Options, Settings, Program, Ratios) :-
    once(program_file(Program, File)),
    load_files(Program:File, []),
    slice(Program, Count, Goal),
    profinit(Options),
    slice_seconds(sampling, Program:Goal, _),
    findall(Ratio, ( between(1, Count, Pair), pair_ratio(Pair, Settings, Program:Goal, Ratio) ),
            Ratios),
    profend,
    prof_summary(latest, Summary),
    print_estimate(Program, [Ratios]),
    format(", ~D ticks~n", [Summary.ticks]).

% The two swap places in each pair, so that a drift in speed cancels.
pair_ratio(Pair, Baseline-Setting, Goal, Ratio) :-
    (   Pair mod 2 =:= 1
    ->  slice_seconds(Baseline, Goal, Base), slice_seconds(Setting, Goal, Seconds)
    ;   slice_seconds(Setting, Goal, Seconds), slice_seconds(Baseline, Goal, Base)
    ),
    Ratio is Seconds / Base.

slice_seconds(Setting, Goal, Seconds) :-
    garbage_collect,
    switch_to(Setting),
    let_ticker_settle,
    get_time(Start),
    \+ \+ Goal,
    get_time(End),
    profoff,
    Seconds is End - Start.

% profon wakes the ticker, which a long run does only once.
let_ticker_settle :-
    get_time(Start),
    once(( repeat, get_time(Now), Now - Start > 0.0005 )).

switch_to(paused).
switch_to(sampling) :- profon.
switch_to(floor) :- call_shim(shim_empty), profon.
switch_to(shimmed) :- call_shim(shim_full), profon.

call_shim(Function) :-
    getenv('HANDLER_SHIM', Shim),
    open_shared_object(Shim, Handle),
    call_shared_object_function(Handle, Function).

print_estimate(Label, Groups) :-
    ratio_estimate(Groups, ratio(Value, Low-High)),
    format("  ~w~t~18|~3f [~3f, ~3f]", [Label, Value, Low, High]).
