:- module(bench_limits, []).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(process), [process_create/3, process_kill/1]).
:- use_module(library(readutil), [read_file_to_terms/3]).
:- use_module('../prolog/support/child', [with_directory/2]).
:- use_module('../prolog/support/cores', [on_one_core/1]).
:- use_module(process, [run_prolog/3]).

/** <module> The command line of scripts/bench-limits

Each figure is taken in a fresh process, by a goal of a module that is named after its file.
*/

%   figure(?Name, ?Goals)

figure(cost,     [slices:cost(noise), slices:cost(250)]).
figure(deep,     [ slices:deep, deep_stacks:kept(regular), deep_stacks:kept(irregular),
                   deep_stacks:kept(with_choices), stop(regular), stop(irregular)
                 ]).
figure(floor,    [slices:over_floor(250), slices:over_floor(1000), slices:over_floor(10000)]).
figure(idle,     [slices:idle(cpu), slices:idle(wall), serving:idle]).
figure(servers,  [serving:shares(quiet), busy(serving:shares(busy)), alone(serving:shares('one core'))]).
figure(requests, [requests:cost(cpu), requests:cost(wall)]).
figure(clocks,   [clocks:shares(quiet), busy(clocks:shares(busy))]).
figure(births,   [serving:rare_threads(0.3), serving:rare_threads(2)]).
figure(brief,    [serving:brief_threads(30), serving:brief_threads(100), serving:brief_threads(400)]).
figure(syscalls, [system_calls:shares(100), system_calls:shares(1000)]).
figure(attach,   [ attach_cost:slowdown, outside:shares(parsing), outside:shares(golomb),
                   outside:kills
                 ]).
figure(gate,     [gate:rates(quiet), busy(gate:rates(busy))]).
figure(start,    [load, open]).
figure(command,  [start_up:run, start_up:test]).
figure(accuracy, [accuracy, lines]).
figure(memory,   [memory(state_machine, 250), memory(golomb, 10000)]).
figure(logs,     [log(golomb), log(parsing), log(xref), log(tabling), log(state_machine)]).
figure(scrapes,  [uptime:scrapes]).
figure(pieces,   [uptime:pieces]).
figure(page,     [scale:page(stacks), scale:page(deep_stacks)]).
figure(scale,    [ scale:growth(samples), scale:growth(timeline), scale:growth(stacks),
                   scale:growth(clauses)
                 ]).

:- public main/0.

main :-
    current_prolog_flag(argv, Wanted),
    forall(( figure(Name, Goals), once(( Wanted == [] ; memberchk(Name, Wanted) )) ),
           maplist(measure, Goals)).

measure(Goal) :-
    with_directory(Directory, measure_in(Directory, Goal)).

measure_in(Directory, stop(Shape)) :-
    !,
    directory_file_path(Directory, longest, Result),
    getenv('HANDLER_SHIM', Shim),
    run_child(Directory, deep_stacks:very_deep(Shape), ['LD_PRELOAD'=Shim, 'SHIM_LONGEST'=Result]),
    read_file_to_terms(Result, [Nanoseconds], []),
    Milliseconds is Nanoseconds / 1000000,
    format("Longest stop under 8,000,000 frames, ~w: ~2f ms~n", [Shape, Milliseconds]).
measure_in(Directory, busy(Goal)) :-
    !,
    setup_call_cleanup(maplist(start_busy_loop, [First, Second]),
                       measure_in(Directory, Goal),
                       maplist(process_kill, [First, Second])).
measure_in(Directory, alone(Goal)) :-
    !,
    on_one_core(measure_in(Directory, Goal)).
measure_in(Directory, slices:over_floor(Rate)) :-
    !,
    getenv('HANDLER_SHIM', Shim),
    run_child(Directory, slices:over_floor(Rate), ['LD_PRELOAD'=Shim]).
measure_in(Directory, Goal) :-
    run_child(Directory, Goal, []).

start_busy_loop(Process) :-
    process_create(path(timeout), [600, sh, '-c', 'while :; do :; done'], [process(Process)]).

run_child(Directory, Goal, Environment) :-
    module_property(bench_limits, file(Here)),
    strip_module(limits_child:Goal, Module, Plain),
    absolute_file_name(Module, Child, [relative_to(Here), extensions([pl]), access(read)]),
    format(atom(Query), "~q", [Module:Plain]),
    run_prolog(Directory, ['-g', Query, Child], Environment).
