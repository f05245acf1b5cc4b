:- module(tickprof_run,
          [ prepare_program/3,          % +Operands, +Options, -Program
            prepare_tests/3,            % +Files, +Options, -Program
            restart_prolog/4,           % +Argv, +Flags, +Rest, +Operands
            run_program/1               % +Program
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2]).
:- use_module(library(option), [option/2]).
:- use_module('../base/foreign', ['$tickprof_exec'/2]).
:- use_module('../base/isolation', [allow_large_reports/0]).
:- use_module('../base/private', [run_startup_goal/2]).
:- use_module('../count/wanted', [exclude_path/1]).
:- use_module('../workflow/goal', ['$tickprof_goal'/2]).
:- use_module('../record/earlier_log', [delete_aside/1, put_back/1, set_log_aside/3]).
:- use_module('../record/inferences', [set_aside/1]).
:- use_module('../record/log_files', [log_place/3, place_path/2]).
:- use_module('../record/recorder', [record_settings/0]).
:- use_module('../record/recording',
              [ at_exec/1, close_run/0, delete_closed_logs/0, latest_log/1,
                leave_forks_unrecorded/0, open_run/2, resume_for_loading/0, resume_run/1
              ]).
:- use_module(arguments, [usage_error/1]).
:- use_module(conclusion, [show_run/2, tell_log_stays/1]).
:- use_module(messages, [complain/1]).
:- use_module(swipl_flags, [launch_words/2]).
:- autoload(plunit_program, [has_tests/0, load_tests/2]).
:- autoload(startup_goals, [is_defined_goal/1, load_script/3]).
:- autoload(supervisor, [supervise/3, tell_started/1]).

/** <module> tickprof run and test: load and start a program as swipl would, in this process

A source is script(File, Arguments) or tests(Files).
*/

:- dynamic
    owed_report/1,                      % `wanted`, or why there is none
    unstarted/1,                        % Aside: the log that waits until a goal starts
    loaded/0.

%!  prepare_program(+Operands:list(atom), +Options:list, -Program) is det.
%
%   Check what can be checked before any of the program runs, and open the log.
%   For a saved state, --children or coverage, the program goes on in a child of this process.

prepare_program([Given|Arguments], Options, Program) :-
    drop_own_run,
    (   is_saved_state(Given)
    ->  supervise(state, Options, _),
        become_state(Given, Arguments)
    ;   readable_script(Given, File),
        prepare_source(script(File, Arguments), Options, Program)
    ).

%!  prepare_tests(+Files:list(atom), +Options:list, -Program) is det.
%
%   Likewise, for a program that runs the plunit tests of Files.

prepare_tests(Given, Options, Program) :-
    ( Given == [] -> usage_error(missing('a file of tests')) ; true ),
    maplist(readable_script, Given, Files),
    drop_own_run,
    forall(member(exclude(Path), Options), exclude_path(Path)),
    append(Options, [count(goals), view(coverage)], All),
    prepare_source(tests(Files), All, Program).

%!  restart_prolog(+Argv:list(atom), +Flags:list(atom), +Rest:list(atom), +Operands:list(atom))
%
%   Replace this process, which obeys Argv, by a swipl with Flags that obeys Rest. Some flags
%   work only at the start.

restart_prolog(Argv, Flags, Rest, Operands) :-
    (   Operands = [Given|_], is_saved_state(Given)
    ->  Flags = [Flag|_],
        usage_error(swipl_flag_with_state(Flag))
    ;   drop_own_run,
        current_prolog_flag(executable, Prolog),
        launch_words(Argv, Launch),
        append([[Prolog], Flags, Launch, Rest], Words),
        '$tickprof_exec'(Words, Cause),
        complain(not_restarted(Prolog, Cause)),
        halt(1)
    ).

% The variable TICKPROF may have started a run, whose log holds nothing yet.
drop_own_run :-
    (   close_run
    ->  delete_closed_logs
    ;   true
    ).

prepare_source(Source, Options, Program) :-
    (   option(children(true), Options), is_for_coverage(Options)
    ->  usage_error(not_with(children, 'coverage, which includes forks without it'))
    ;   ( option(children(true), Options) ; is_for_coverage(Options) )
    ->  supervise(script, Options, Part),
        open_program(Source, [supervised(true)|Part], Program),
        ( option(children(true), Options) -> leave_forks_unrecorded ; true )
    ;   open_program(Source, Options, Program)
    ).

% The counts of a fork are in a log of its own, which the supervisor merges with the others.
is_for_coverage(Options) :-
    option(view(coverage), Options),
    option(count(_), Options),
    \+ option(rotate(_), Options),
    \+ option(keep(_), Options).

readable_script(Given, File) :-
    (   absolute_file_name(Given, File, [file_type(prolog), access(read), file_errors(fail)])
    ->  true
    ;   usage_error(no_program(Given))
    ).

% Whatever starts a state, it ends as a zip archive does: with 22 bytes, and then a short comment.
% From version 10, a stand-alone state has the archive in a section instead, and ends with the names
% and headers of its sections.
is_saved_state(File) :-
    exists_file(File),
    access_file(File, read),
    size_file(File, Size),
    Start is max(0, Size - 8192),
    setup_call_cleanup(open(File, read, In, [type(binary)]),
                       ( seek(In, Start, bof, _), read_string(In, _, Tail) ),
                       close(In)),
    member(Mark, ["PK\x5\\x6\", "\0\.zipdata\0\"]),
    sub_string(Tail, _, _, _, Mark),
    !.

become_state(File, Arguments) :-
    (   access_file(File, execute)
    ->  Words = [File|Arguments]
    ;   current_prolog_flag(executable, Prolog),
        Words = [Prolog, '-x', File, --|Arguments]
    ),
    '$tickprof_exec'(Words, Cause),
    complain(not_started(File, Cause)),
    halt(126).                          % a shell's status for a command that cannot be executed

open_program(Source, Options, program(Source, log(Wanted, Log), Options)) :-
    ( Source = script(File, Arguments) -> true ; Source = tests([File|_]), Arguments = [] ),
    set_prolog_flag(argv, Arguments),
    create_prolog_flag(associated_file, File, []),
    log_place(Options, kept, Place),
    place_path(Place, Wanted),
    set_log_aside(Wanted, Options, Aside),
    assertz(unstarted(Aside)),
    open_run(Options, kept),
    latest_log(Log),
    (   option(count(Level), Options)
    ->  set_prolog_flag(profiling, Level),
        ( wants_allocation(Options) -> complain(allocation_beside_counts) ; true )
    ;   wants_allocation(Options)
    ->  set_prolog_flag(profiling, allocation)
    ;   true
    ).

wants_allocation(Options) :-
    ( option(memory(true), Options) ; option(measure(allocation), Options) ),
    !.

%!  run_program(+Program) is det.
%
%   Halts with the program's status.

run_program(program(Source, Names, Options)) :-
    set_aside(true),
    current_prolog_flag(pid, Process),
    at_halt(finish(Process, Source, Names, Options)),
    at_exec(finish_for_exec(Process, Source, Names, Options)),
    on_signal(int, _, interrupt),
    ( unstarted([]) -> leave_last_words(Names, Options) ; true ),
    (   option(load(true), Options)
    ->  start_sampling(resume_run(same))
    ;   start_sampling(resume_for_loading)
    ),
    catch(load_source(Source, Options, Goals), error(tickprof_usage(Problem), _), refuse(Problem)),
    assertz(loaded),
    start_sampling(resume_run(same)),
    (   last(Goals, Main-_)
    ->  forall(member(Goal-Where, Goals),
               ( start_if_there(Source, Main, Names, Options), run_goal(Goal, Where) ))
    ;   start_if_loaded_well(Names, Options)
    ),
    record_settings,
    halt.

load_source(script(File, _), Options, Goals) :-
    load_script(File, Options, Goals).
load_source(tests(Files), _, [Goal-run_tests]) :-
    load_tests(Files, Goal).

% An earlier goal may define the main one, so this is asked before each.
start_if_there(Source, Main, Names, Options) :-
    ( catch(is_there(Source, Main), error(_, _), fail) -> start(Names, Options) ; true ).

is_there(script(_, _), Main) :- is_defined_goal(user:Main).
is_there(tests(_), _) :- has_tests.

% With no goal to follow, loading is the program's work.
start_if_loaded_well(Names, Options) :-
    ( statistics(errors, 0) -> start(Names, Options) ; true ).

% Only now is the run worth more than the log that it replaces.
start(Names, Options) :-
    (   owed_report(wanted),
        retract(unstarted(Aside))
    ->  delete_aside(Aside),
        ( option(supervised(true), Options) -> tell_started(Options) ; true ),
        leave_last_words(Names, Options)
    ;   true
    ).

refuse(Problem) :-
    owe(error(tickprof_usage(Problem), _)),
    halt(2).

:- meta_predicate start_sampling(0).

start_sampling(Resume) :-
    owe(wanted),
    catch(ignore(Resume), error(Formal, Context), owe(error(Formal, Context))).

owe(Report) :-
    retractall(owed_report(_)),
    assertz(owed_report(Report)).

run_goal(Goal, Where) :-
    run_startup_goal(tickprof_run:'$tickprof_goal'(Goal, _), Where).

% 130 is what a shell reports for a program that SIGINT has killed.
interrupt(_Signal) :-
    halt(130).

% SIGTERM ends the program at once, as it would without the profiler, so there is no report.
leave_last_words(_, Options) :-
    option(supervised(true), Options),
    !.
leave_last_words(log(_, Log), Options) :-
    ( option(rotate(_), Options) -> Others = " and its later pieces" ; Others = "" ),
    format(string(Words), "tickprof: a signal has ended the program. \c
                           Read its samples with tickprof report, from ~w~s~n", [Log, Others]),
    tickprof_foreign:'$tickprof_last_words'(Words).

% A forked child has a log of its own, but prints nothing.
finish(Process, Source, Names, Options) :-
    (   current_prolog_flag(pid, Process),
        owed_report(Report)
    ->  (   Source = script(_, _), \+ loaded, \+ option(goal(_), Options)
        ->  start_if_loaded_well(Names, Options)
        ;   true
        ),
        retractall(owed_report(_)),
        ignore(close_run),
        take_back_standard_error,
        conclude(Report, Names, Options),
        tickprof_foreign:'$tickprof_last_words'("")
    ;   true
    ).

% The report is owed again, should the command not start.
finish_for_exec(Process, Source, Names, Options) :-
    forall(owed_report(Report), ( finish(Process, Source, Names, Options), owe(Report) )).

conclude(Report, Names, Options) :-
    ( retract(unstarted(Aside)) -> true ; Aside = [] ),
    (   Report == wanted
    ->  ( Aside == [] -> report(Names, Options) ; delete_closed_logs )
    ;   complain(Report),
        delete_closed_logs,
        ( Report = error(_, _) -> tickprof_foreign:'$tickprof_exit_as_failure' ; true )
    ),
    put_back(Aside),
    ( Aside = [_-Earlier|_] -> tell_log_stays(Earlier) ; true ).

take_back_standard_error :-
    (   stream_property(Stream, file_no(2))
    ->  set_stream(Stream, alias(user_error))
    ;   true
    ).

report(_, Options) :-
    option(supervised(true), Options),
    !.
report(log(Wanted, Log), Options) :-
    allow_large_reports,
    catch(( show_run(latest, Options) -> true ; throw(error(goal_failed(show_run/2), _)) ),
          error(Formal, Context),
          ( complain(no_report(error(Formal, Context), Log)),
            tickprof_foreign:'$tickprof_exit_as_failure'
          )),
    (   option(file(_), Options),
        atom_concat(Wanted, Suffix, Log),
        Suffix \== ''
    ->  complain(name_taken(Wanted, Log))
    ;   true
    ).
