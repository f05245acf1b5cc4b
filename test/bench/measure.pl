:- module(bench_measure,
          [ measure_pair/4              % +Round, +Program, +Mode, -Pair
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(filesex), [directory_file_path/3, directory_member/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(readutil), [read_file_to_terms/3]).
:- use_module(library(tickprof), [prof_load/2, prof_rows/3]).
:- use_module('../prolog/support/child', [with_directory/2]).
:- use_module(catalogue, [program_file/2]).
:- use_module(process, [run_prolog/3]).

/** <module> Measure a mode against a plain run next to it

A run is a dict with `elapsed` and `cpu` in seconds. If it left a log, it also has
`ticks`, `unknown` (ticks that are unknown or lost) and `bytes`.
*/

%!  measure_pair(+Round:integer, +Program:atom, +Mode:atom, -Pair:dict) is det.
%
%   Pair has the keys `program` and `mode`, and the two runs `plain` and `run`. They are
%   neighbours in time and swap places each round, so that a drift in speed cancels.

measure_pair(Round, Program, Mode, pair{program:Program, mode:Mode, plain:Plain, run:Run}) :-
    (   Round mod 2 =:= 1
    ->  measure(Program, plain, Plain),
        measure(Program, Mode, Run)
    ;   measure(Program, Mode, Run),
        measure(Program, plain, Plain)
    ).

measure(Program, Mode, Run) :-
    with_directory(Directory, measure_in(Directory, Program, Mode, Run)).

measure_in(Directory, Program, Mode, Run) :-
    directory_file_path(Directory, result, ResultFile),
    run_child(Directory, Program, Mode, ResultFile),
    read_file_to_terms(ResultFile, [times(Elapsed, CPU)], []),
    (   directory_member(Directory, Log, [matches('PROFILING_*')])
    ->  log_figures(Log, Figures)
    ;   Figures = run{}
    ),
    put_dict(run{elapsed:Elapsed, cpu:CPU}, Figures, Run).

run_child(Directory, Program, Mode, ResultFile) :-
    once(program_file(Program, File)),
    module_property(bench_measure, file(ThisFile)),
    absolute_file_name('child.pl', Child, [relative_to(ThisFile)]),
    run_prolog(Directory, ['-g', time_one_run, Child, '--', Mode, File, ResultFile], []).

log_figures(Log, run{ticks:Ticks, unknown:Unknown, bytes:Bytes}) :-
    size_file(Log, Bytes),
    prof_load(Log, Profile),
    prof_rows(Profile, [], Rows),
    kind_ticks(Rows, _, Ticks),
    kind_ticks(Rows, unknown, Unknown).

kind_ticks(Rows, Kind, Ticks) :-
    aggregate_all(sum(RowTicks),
                  ( member(Row, Rows), _{kind:Kind, ticks:RowTicks} :< Row ),
                  Ticks).
