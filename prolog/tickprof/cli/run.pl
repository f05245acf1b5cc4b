:- module(tickprof_run,
          [ prepare_program/3,          % +Operands, +Options, -Program
            prepare_tests/3,            % +Files, +Options, -Program
            run_program/1               % +Program
          ]).
:- use_module(library(lists), [append/3, last/2, member/2, subtract/3]).
:- use_module(library(option), [option/2]).
:- use_module('../base/foreign', ['$tickprof_exec'/2]).
:- use_module('../base/private', [run_startup_goal/2, startup_goal/3]).
:- use_module('../workflow/goal', ['$tickprof_goal'/2]).
:- use_module('../record/log_files', [log_place/3, place_path/2]).
:- use_module('../record/recording',
              [ close_run/0, delete_closed_logs/0, latest_log/1, leave_forks_unrecorded/0,
                open_run/2, resume_run/1
              ]).
:- use_module(arguments, [usage_error/1]).
:- use_module(conclusion, [show_run/2]).
:- use_module(messages, [complain/1]).
:- autoload(supervisor, [supervise/3]).

/** <module> tickprof run: load and start a program as swipl would, in this process
*/

:- dynamic owed_report/1.               % `wanted`, or why there is none

%!  prepare_program(+Operands:list(atom), +Options:list, -Program) is det.
%
%   Check what can be checked before any of the program runs, and open the log.
%   For a saved state, --children or coverage, the program goes on in a child of this process.

prepare_program([Given|Arguments], Options, Program) :-
    % The variable TICKPROF may have started a run, whose log holds nothing yet.
    (   close_run
    ->  delete_closed_logs
    ;   true
    ),
    (   is_saved_state(Given)
    ->  supervise(state, Options, _),
        become_state(Given, Arguments)
    ;   \+ script_file(Given, _)
    ->  usage_error(no_program(Given))
    ;   option(children(true), Options), is_for_coverage(Options)
    ->  usage_error(not_with(children, 'coverage, which includes forks without it'))
    ;   ( option(children(true), Options) ; is_for_coverage(Options) )
    ->  supervise(script, Options, Part),
        prepare_script(Given, Arguments, [supervised(true)|Part], Program),
        ( option(children(true), Options) -> leave_forks_unrecorded ; true )
    ;   prepare_script(Given, Arguments, Options, Program)
    ).

% The counts of a fork are in a log of its own, which the supervisor merges with the others.
is_for_coverage(Options) :-
    option(view(coverage), Options),
    option(count(_), Options),
    \+ option(rotate(_), Options),
    \+ option(keep(_), Options).

%!  prepare_tests(+Files:list(atom), +Options:list, -Program) is det.
%
%   Likewise, for a program that runs the plunit tests of Files.

prepare_tests(Files, Options, Program) :-
    ( Files == [] -> usage_error(missing('a file of tests')) ; true ),
    forall(( member(File, Files), \+ script_file(File, _) ), usage_error(no_program(File))),
    module_property(tickprof_run, file(Here)),
    absolute_file_name('plunit_program.pl', Runner, [relative_to(Here)]),
    append(Options, [goal('tickprof_plunit_program:run_suite'), count(goals), view(coverage)], All),
    prepare_program([Runner|Files], All, Program).

script_file(Given, File) :-
    absolute_file_name(Given, File, [file_type(prolog), access(read), file_errors(fail)]).

% A state ends as a zip archive does, whatever starts it.
is_saved_state(File) :-
    exists_file(File),
    access_file(File, read),
    size_file(File, Size),
    Start is max(0, Size - 128),
    setup_call_cleanup(open(File, read, In, [type(binary)]),
                       ( seek(In, Start, bof, _), read_string(In, _, Tail) ),
                       close(In)),
    sub_string(Tail, _, _, _, "PK\x5\\x6\"),
    !.

become_state(File, Arguments) :-
    (   access_file(File, execute)
    ->  Words = [File|Arguments]
    ;   current_prolog_flag(executable, Prolog),
        Words = [Prolog, '-x', File, --|Arguments]
    ),
    '$tickprof_exec'(Words, Cause),
    complain(not_started(File, Cause)),
    halt(126).

prepare_script(Given, Arguments, Options, program(File, log(Wanted, Log), Options)) :-
    script_file(Given, File),
    set_prolog_flag(argv, Arguments),
    create_prolog_flag(associated_file, File, []),
    log_place(Options, kept, Place),
    place_path(Place, Wanted),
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

run_program(program(File, Names, Options)) :-
    current_prolog_flag(pid, Process),
    at_halt(finish(Process, Names, Options)),
    leave_last_words(Names, Options),
    on_signal(int, _, interrupt),
    (   option(load(true), Options)
    ->  start_sampling
    ;   owe(halted_while_loading)
    ),
    init_goals(Before),
    '$tickprof_goal'(load_files(user:File, []), _),
    init_goals(After),
    subtract(After, Before, Own),
    catch(goals(File, Own, Options, Goals), error(tickprof_usage(Problem), _), refuse(Problem)),
    start_sampling,
    forall(member(Goal-Where, Goals), run_goal(Goal, Where)),
    halt.

init_goals(Goals) :-
    findall(init(When, Goal, Where), startup_goal(When, Goal, Where), Goals).

% Goals has Goal-Where, where Where is how swipl's own messages name the goal.
goals(File, Declared, Options, Goals) :-
    findall(Goal-(@(Goal, Where)), member(init(program, Goal, Where), Declared), Goals, Main),
    (   option(goal(Text), Options)
    ->  Main = [Given-Text],
        parsed_goal(Text, Given)
    ;   findall(Goal-(@(Goal, Where)), member(init(main, Goal, Where), Declared), Mains),
        last(Mains, Last)
    ->  Main = [Last]
    ;   Main = [],
        ( Goals \== [] ; option(load(true), Options) )
    ->  true
    ;   usage_error(no_goal(File))
    ).

% Only now are the program's operators known.
parsed_goal(Text, user:Goal) :-
    (   catch(term_string(Goal, Text, [module(user)]), error(syntax_error(_), _), fail),
        callable(Goal),
        Goal \== end_of_file
    ->  true
    ;   usage_error(bad_goal(Text))
    ).

refuse(Problem) :-
    owe(error(tickprof_usage(Problem), _)),
    halt(2).

start_sampling :-
    owe(wanted),
    catch(ignore(resume_run(same)), error(Formal, Context), owe(error(Formal, Context))).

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
finish(Process, Names, Options) :-
    (   current_prolog_flag(pid, Process),
        retract(owed_report(Report))
    ->  ignore(close_run),
        take_back_standard_error,
        (   ( Report == wanted ; Report == halted_while_loading, is_counting(Options) )
        ->  report(Names, Options)
        ;   complain(Report),
            delete_closed_logs,
            ( Report = error(_, _) -> tickprof_foreign:'$tickprof_exit_as_failure' ; true )
        ),
        tickprof_foreign:'$tickprof_last_words'("")
    ;   true
    ).

is_counting(Options) :-
    ( option(count(_), Options) ; wants_allocation(Options) ),
    !.

take_back_standard_error :-
    (   stream_property(Stream, file_no(2))
    ->  set_stream(Stream, alias(user_error))
    ;   true
    ).

report(_, Options) :-
    option(supervised(true), Options),
    !.
report(log(Wanted, Log), Options) :-
    set_prolog_flag(stack_limit, 8 000 000 000),        % the program may have lowered it
    catch(show_run(latest, Options), error(Formal, Context),
          ( complain(no_report(error(Formal, Context), Log)),
            tickprof_foreign:'$tickprof_exit_as_failure'
          )),
    (   option(file(_), Options),
        atom_concat(Wanted, Suffix, Log),
        Suffix \== ''
    ->  complain(name_taken(Wanted, Log))
    ;   true
    ).
