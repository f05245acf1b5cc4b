:- module(bench_cost, []).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [member/2, sum_list/2]).
:- use_module(library(main), [argv_options/3]).
:- use_module(library(option), [option/2]).
:- use_module(library(readutil), [read_file_to_terms/3]).
:- use_module(library(tickprof)).
:- use_module(estimate, [ratio_estimate/2]).

/** <module> The whole cost of sampling some programs, in CPU time

A machine's speed drifts by far more than the cost, and equal work can run some per cent faster at
another place on the stacks. So whole runs are not compared. Their parts are timed directly, as
parts(Handler, OtherThreads, StartAndEnd) in mean microseconds for each tick. What the kernel and
the caches add comes from short slices of work, with and without sampling.
*/

:- public main/0, opt_type/3, opt_help/2, opt_meta/2.
:- dynamic opt_meta/2.

opt_type(long, long, boolean).
opt_type(thread, thread, boolean).

opt_help(long, "Time runs of 10 s").
opt_help(thread, "Run outside the main thread").

main :-
    current_prolog_flag(argv, Arguments),
    argv_options(Arguments, Files, Options),
    (   option(thread(true), Options)
    ->  thread_create(print_costs(Files, Options), Thread),
        thread_join(Thread)
    ;   print_costs(Files, Options)
    ).

print_costs(Files, Options) :-
    format("~w~t~18|~w~t~42|~w~n",
           [program, 'CPU time', 'us a tick: handler, other threads, start and end']),
    maplist(program_cost(Options), Files, Ratios, Parts),
    print_row(mean, Ratios, Parts).

program_cost(Options, File, Ratios, Parts) :-
    file_base_name(File, Name),
    style_check(-singleton),
    load_files(Name:File, [silent(true)]),
    repeats_within(0.25, Name, Repeats),
    profinit, profend,                  % the first run also probes Prolog
    ( option(long(true), Options) -> Runs = 1, Length = 40 ; Runs = 12, Length = 1 ),
    Whole is Length * Repeats,
    findall(Each, ( between(1, Runs, _), run_parts(Name, Whole, Repeats, Each) ), All),
    mean_parts(All, Parts),
    Slice is max(1, Repeats // 15),
    beside_handler(work(Name, Slice), Rests),
    Parts = parts(Handler, Others, Calls),
    findall(Ratio, ( member(Rest, Rests), Ratio is Rest + (Handler + Others + Calls) / 4000 ), Ratios),
    print_row(Name, [Ratios], [Parts]).

repeats_within(Seconds, Module, Repeats) :-
    get_time(Start),
    once(( between(1, inf, Repeats), run(work(Module, 1)), get_time(Now), Now - Start > Seconds )).

run(work(Module, Repeats)) :-
    Goal = Module:top,
    forall(between(1, Repeats, _), \+ \+ Goal).

% What the program's own other threads use, as the gc thread, is no cost of sampling.
run_parts(Module, Repeats, PlainRepeats, parts(Handler, Others, Calls)) :-
    timed(run(work(Module, PlainRepeats)), Plain),
    handler_seconds(_),
    timed(( profinit, profon, timed(run(work(Module, Repeats)), Run), profoff, profend ), Whole),
    handler_seconds(InHandler),
    profclean,
    Handler is 4000 * InHandler / Run.own,
    Others is 4000 * ((Whole.all - Whole.own) / Run.own - (Plain.all - Plain.own) / Plain.own),
    Calls is 4000 * (Whole.own - Run.own) / Run.own.

% The two swap places in each pair, so that a drift in speed cancels.
beside_handler(Work, Ratios) :-
    profinit,
    findall(Ratio,
            ( between(1, 100, Number),
              (   Number mod 2 =:= 1
              ->  slice(true, Work, Plain), slice(profon, Work, Sampled)
              ;   slice(profon, Work, Sampled), slice(true, Work, Plain)
              ),
              Ratio is Sampled / Plain
            ),
            Ratios),
    profend.

slice(Switch, Work, Seconds) :-
    garbage_collect,
    call(Switch),
    handler_seconds(_),
    timed(run(Work), Times),
    handler_seconds(InHandler),
    ( Switch == profon -> profoff ; true ),
    Seconds is Times.own - InHandler.

timed(Goal, _{all:All, own:Own}) :-
    statistics(cputime, Own0),
    statistics(process_cputime, All0),
    once(Goal),
    statistics(cputime, Own1),
    statistics(process_cputime, All1),
    All is All1 - All0,
    Own is Own1 - Own0.

handler_seconds(Seconds) :-
    getenv('HANDLER_SHIM', Shim),
    getenv('SHIM_RESULT', Result),
    open_shared_object(Shim, Handle),
    call_shared_object_function(Handle, shim_report),
    read_file_to_terms(Result, [Nanoseconds], []),
    Seconds is Nanoseconds / 1.0e9.

mean_parts(All, Means) :-
    length(All, Count),
    findall(Mean,
            ( between(1, 3, Index),
              maplist(arg(Index), All, Values),
              sum_list(Values, Sum),
              Mean is Sum / Count
            ),
            List),
    Means =.. [parts|List].

print_row(Name, Ratios, All) :-
    ratio_estimate(Ratios, ratio(Ratio, Low-High)),
    mean_parts(All, parts(Handler, Others, Calls)),
    format("~w~t~18|~3f [~3f, ~3f]~t~42|~t~1f~8+~t~1f~8+~t~1f~8+~n",
           [Name, Ratio, Low, High, Handler, Others, Calls]).
