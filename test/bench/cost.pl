:- module(bench_cost, []).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [member/2, sum_list/2]).
:- use_module(library(main), [argv_options/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(library(readutil), [read_file_to_terms/3]).
:- use_module(library(tickprof)).
:- use_module(estimate, [ratio_estimate/2]).

/** <module> The whole cost of sampling some programs, in CPU time

A machine's speed drifts by far more than the cost, so that is measured in two ways. The ratio
comes from many short pairs of equal work, and includes the kernel's part. The microseconds for
each tick are timed directly, and are means: parts(Handler, OtherThreads, StartAndEnd).
*/

:- public main/0.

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
    (   option(long(true), Options)
    ->  option(pairs(Count), Options, 100),
        long_cost(work(Name, Repeats), Count, Ratios, Parts)
    ;   option(pairs(Count), Options, 30),
        short_cost(work(Name, Repeats), Count, Ratios, Parts)
    ),
    print_row(Name, [Ratios], [Parts]).

repeats_within(Seconds, Module, Repeats) :-
    get_time(Start),
    once(( between(1, inf, Repeats), run(work(Module, 1)), get_time(Now), Now - Start > Seconds )).

run(work(Module, Repeats)) :-
    Goal = Module:top,
    forall(between(1, Repeats, _), \+ \+ Goal).

short_cost(Work, Count, Ratios, Parts) :-
    findall(Ratio-Each,
            ( between(1, Count, Number),
              in_turn(Number, timed(run(Work), Plain), whole_run(Work, true, Sampled, Each0)),
              Ratio is Sampled.all / Plain.all,
              less_own_threads(Plain, Each0, Each)
            ),
            Pairs),
    pairs_keys_values(Pairs, Ratios, All),
    mean_parts(All, Parts).

% Pairs of 10 s would drift apart. So the program's thread is timed in slices at the end of a run.
long_cost(work(Module, Repeats), Count, Ratios, Parts) :-
    timed(run(work(Module, Repeats)), Plain),
    Long is 40 * Repeats,
    Slice is max(1, Repeats // 15),
    whole_run(work(Module, Long), slices(work(Module, Slice), Count, Own), _, Parts0),
    less_own_threads(Plain, Parts0, Parts),
    Parts = parts(_, Others, Calls),
    findall(Ratio, ( member(Each, Own), Ratio is Each + (Others + Calls) / 4000 ), Ratios).

slices(Work, Count, Ratios) :-
    findall(Ratio,
            ( between(1, Count, Number),
              in_turn(Number, timed(run(Work), Plain), ( profon, timed(run(Work), Sampled), profoff )),
              Ratio is Sampled.own / Plain.own
            ),
            Ratios).

% The two swap places in each pair, so that a drift in speed cancels.
in_turn(Number, One, Other) :-
    (   Number mod 2 =:= 1
    ->  garbage_collect, call(One), garbage_collect, call(Other)
    ;   garbage_collect, call(Other), garbage_collect, call(One)
    ).

% Paused runs between profoff and profend, and is not timed.
whole_run(Work, Paused, _{all:All}, parts(Handler, Others, Calls)) :-
    handler_seconds(_),
    timed(( profinit, profon, timed(run(Work), Run), profoff ), Begun),
    (   Paused == true
    ->  timed(profend, Ended),
        handler_seconds(InHandler)
    ;   handler_seconds(InHandler),
        call(Paused),
        timed(profend, Ended)
    ),
    All is Begun.all + Ended.all,
    Own is Begun.own + Ended.own,
    maplist(per_tick(Run.own), [InHandler, All - Own, Own - Run.own], [Handler, Others, Calls]).

per_tick(Run, Seconds, Microseconds) :-
    Microseconds is 4000 * Seconds / Run.

% What the program's own other threads use, as the gc thread, is no cost of sampling.
less_own_threads(Plain, parts(Handler, Others0, Calls), parts(Handler, Others, Calls)) :-
    Others is Others0 - 4000 * (Plain.all - Plain.own) / Plain.own.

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
