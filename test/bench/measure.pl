:- module(bench_measure,
          [ measure_pair/4              % +Round, +Program, +Mode, -Pair
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(filesex),
              [delete_directory_and_contents/1, directory_file_path/3, directory_member/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(process), [process_create/3, process_wait/2]).
:- use_module(library(readutil), [read_file_to_terms/3]).
:- use_module(library(tickprof), [prof_load/2, prof_rows/3]).
:- use_module(catalogue, [program_file/2]).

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
    tmp_file(bench, Directory),
    setup_call_cleanup(
        make_directory(Directory),
        measure_in(Directory, Program, Mode, Run),
        delete_directory_and_contents(Directory)).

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
    current_prolog_flag(executable, Swipl),
    search_path_argument(foreign, foreign(tickprof), executable, Foreign),
    search_path_argument(library, library(tickprof), prolog, Library),
    % process_create/3 leaves SIGPROF blocked in the child, unlike a shell; env undoes that.
    process_create(path(env),
                   [ '--default-signal=PROF', timeout, '--foreground', '--signal=KILL', 120,
                     Swipl, '-f', none, '--no-packs', '-p', Foreign, '-p', Library,
                     '--on-error=status', '-g', time_one_run, '-t', halt,
                     Child, '--', Mode, File, ResultFile
                   ],
                   [environment(['TICKPROF_DIR'=Directory]), stdin(null), process(Pid)]),
    process_wait(Pid, Status),
    (   Status == exit(0)
    ->  true
    ;   throw(error(process_error(Program-Mode, Status), _))
    ).

% The child gets the tickprof that this process has loaded.
search_path_argument(Alias, Spec, Type, Argument) :-
    absolute_file_name(Spec, File, [file_type(Type), access(read)]),
    file_directory_name(File, Directory),
    format(atom(Argument), "~w=~w", [Alias, Directory]).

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
