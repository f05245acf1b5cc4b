:- module(attaching,
          [ with_target/3,              % +Goal, -Child, :Body
            attached/4,                 % +Child, +Ticks, +Options, -Profile
            process_state/2,            % +Process, -State
            kill_tracers/2              % +Child, +Rounds
          ]).
:- use_module(library(option), [select_option/4]).
:- use_module(library(process), [process_kill/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../../../prolog/tickprof').
:- use_module('../../../prolog/tickprof/attach/tracer').
:- use_module(child).
:- use_module(invariants).

/** <module> Start a program of programs/attached.pl, and record it from outside
*/

:- meta_predicate with_target(+, -, 0).

with_target(Goal, Child, Body) :-
    checkout_path('test/prolog/programs/attached.pl', Program),
    with_child(Goal, [library(false), load([Program]), timeout(200)], Child,
               ( await_output(Child, "ready"), Body )).

%   Records for seconds(Seconds) at a time, by default 0.5, until there are enough ticks.
attached(Child, Ticks, Options, Profile) :-
    with_directory(Directory,
                   ( logs(Child.pid, Ticks, [dir(Directory)|Options], 100, Logs),
                     prof_load(Logs, Profile)
                   )),
    must_be_consistent(Profile).

logs(Process, Ticks, Options, Tries, [Log|Logs]) :-
    Tries > 0,
    select_option(seconds(Seconds), Options, Recording, 0.5),
    with_tracer(Process, Seconds, Recording, Tracer, await_tracer(Tracer)),
    tracer_log(Tracer, Log),
    prof_summary(Log, Summary),
    Missing is Ticks - Summary.accounted,
    (   Missing =< 0
    ->  Logs = []
    ;   Left is Tries - 1,
        logs(Process, Missing, Options, Left, Logs)
    ).

process_state(Process, State) :-
    format(atom(File), '/proc/~d/stat', [Process]),
    read_file_to_string(File, Text, []),
    split_string(Text, " ", "", [_, _, State|_]).

%   At 10,000 Hz the tracer holds its target for much of the time. Each round sends a signal, kills
%   the tracer at once, and waits for the target to have got that signal.
kill_tracers(Child, Rounds) :-
    with_directory(Directory,
                   forall(between(1, Rounds, Round), kill_tracer(Child, Directory, Round))).

kill_tracer(Child, Directory, Round) :-
    with_tracer(Child.pid, 60, [dir(Directory), sample_rate(10000), overwrite(true)], tracer(Id, _),
                ( Delay is 0.002 + random_float * 0.003,
                  sleep(Delay),
                  process_kill(Child.pid, usr1),
                  process_kill(Id, kill)
                )),
    Before is Round - 1,
    format(string(Receipt), "got ~d~n", [Before]),
    await_output(Child, Receipt).
