:- module(bench_cost, []).
:- use_module(library(apply), [maplist/3, maplist/5]).
:- use_module(library(lists), [member/2, sum_list/2]).
:- use_module(library(tickprof)).
:- use_module(estimate, [ratio_estimate/2]).

/** <module> The whole cost of sampling some programs, in elapsed and in CPU time

A machine's speed drifts by far more than the cost. So the program's own thread is timed in
short slices, with and without sampling. The other threads' CPU time needs no comparison, and is
taken from one unbroken run.
*/

:- public main/0.

main :-
    current_prolog_flag(argv, Files),
    format("~w~t~22|~w~t~44|~w~t~66|~w~n", [program, elapsed, 'CPU time', 'of which other threads']),
    maplist(program_cost, Files, Elapsed, Cpu, Others),
    sum_list(Others, Sum),
    length(Others, Count),
    print_row('geometric mean', Elapsed, Cpu, Sum / Count).

program_cost(File, Elapsed, Cpu, Others) :-
    file_base_name(File, Name),
    load_files(Name:File, [silent(true)]),
    repeats_within(0.2, Name, Repeats),
    PerSlice is max(1, Repeats // 12),
    profinit,
    others_share(Name, Others),
    findall(Pair, ( between(1, 100, Number), pair(Number, Name, PerSlice, Pair) ), Pairs),
    profend,
    findall(Ratio, member(Ratio-_, Pairs), Elapsed),
    findall(Ratio, ( member(_-Own, Pairs), Ratio is Own + Others ), Cpu),
    print_row(Name, [Elapsed], [Cpu], Others).

repeats_within(Seconds, Module, Repeats) :-
    get_time(Start),
    once(( between(1, inf, Repeats), run(Module), get_time(Now), Now - Start > Seconds )).

run(Module) :-
    Goal = Module:top,
    \+ \+ Goal.

% What the program's own other threads use, as the gc thread, is no cost of sampling.
others_share(Module, Share) :-
    other_time(Module, 0.3, Plain),
    profon,
    other_time(Module, 1, Sampled),
    profoff,
    Share is Sampled - Plain.

other_time(Module, Seconds, Share) :-
    clocks(Process0, Own0),
    repeats_within(Seconds, Module, _),
    clocks(Process, Own),
    Share is (Process - Process0) / (Own - Own0) - 1.

clocks(Process, Own) :-
    statistics(cputime, Own),
    statistics(process_cputime, Process).

% The two swap places in each pair, so that a drift in speed cancels.
pair(Number, Module, Repeats, Elapsed-Own) :-
    (   Number mod 2 =:= 1
    ->  slice(true, Module, Repeats, E0-O0), slice(profon, Module, Repeats, E1-O1)
    ;   slice(profon, Module, Repeats, E1-O1), slice(true, Module, Repeats, E0-O0)
    ),
    Elapsed is E1 / E0,
    Own is O1 / O0.

slice(Switch, Module, Repeats, Elapsed-Own) :-
    garbage_collect,
    call(Switch),
    get_time(Start),
    statistics(cputime, Before),
    forall(between(1, Repeats, _), run(Module)),
    statistics(cputime, After),
    get_time(End),
    profoff,
    Elapsed is End - Start,
    Own is After - Before.

print_row(Name, Elapsed, Cpu, Others) :-
    maplist(ratio_estimate, [Elapsed, Cpu], [ratio(E, E0-E1), ratio(C, C0-C1)]),
    format("~w~t~22|~3f [~3f, ~3f]~t~44|~3f [~3f, ~3f]~t~66|~4f~n",
           [Name, E, E0, E1, C, C0, C1, Others]).
