:- module(bench, []).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [list_to_set/2, member/2]).
:- use_module(library(main), [argv_options/3, main/0]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(catalogue, [program_file/2, suite/3]).
:- use_module(measure, [measure_pair/4]).
:- use_module(modes, [mode/3]).
:- use_module(report, [print_mode/3]).

/** <module> The command line of scripts/bench
*/

:- public main/1, opt_type/3, opt_help/2, opt_meta/2.

opt_type(suite,    suite,    atom).
opt_type(rounds,   rounds,   natural).
opt_type(programs, programs, atom).
opt_type(modes,    modes,    atom).

opt_help(help(usage), " [option ...]").
opt_help(suite,    "The programs and modes of a suite in test/bench/catalogue.pl (sampling)").
opt_help(rounds,   "Pairs of runs per program and mode (10; an interval needs 6)").
opt_help(programs, "Comma-separated files, or names from test/bench/catalogue.pl (the suite's)").
opt_help(modes,    "Comma-separated names from test/bench/modes.pl (the suite's)").

opt_meta(suite,    'NAME').
opt_meta(rounds,   'COUNT').
opt_meta(programs, 'NAMES').
opt_meta(modes,    'NAMES').

main(Argv) :-
    argv_options(Argv, Positional, Options),
    must_be(oneof([[]]), Positional),
    option(rounds(Rounds), Options, 10),
    option(suite(Suite), Options, sampling),
    findall(Name, suite(Name, _, _), Suites),
    must_be(oneof(Suites), Suite),
    once(suite(Suite, DefaultPrograms, DefaultModes)),
    findall(Program, program_file(Program, _), AllPrograms),
    chosen(programs, Options, AllPrograms, DefaultPrograms, Programs),
    findall(Mode, mode(Mode, _, _), AllModes),
    chosen(modes, Options, AllModes, DefaultModes, Modes),
    findall(Pair, measured_pair(Rounds, Programs, Modes, Pair), Pairs),
    print_heading(Rounds),
    maplist(print_mode(Programs, Pairs), Modes).

chosen(Key, Options, Known, Default, Names) :-
    Option =.. [Key, Text],
    (   option(Option, Options)
    ->  atomic_list_concat(Given, ',', Text),
        forall(( member(Name, Given), \+ ( Key == programs, exists_file(Name) ) ),
               must_be(oneof(Known), Name)),
        list_to_set(Given, Names)
    ;   Names = Default
    ).

% Rounds are outermost, so that a busy minute spoils a little of everything.
measured_pair(Rounds, Programs, Modes, Pair) :-
    between(1, Rounds, Round),
    format(user_error, "Round ~d of ~d~n", [Round, Rounds]),
    member(Program, Programs),
    member(Mode, Modes),
    measure_pair(Round, Program, Mode, Pair).

print_heading(Rounds) :-
    current_prolog_flag(version_data, swi(Major, Minor, Patch, _)),
    current_prolog_flag(cpu_count, Cores),
    format("SWI-Prolog ~w.~w.~w, cores: ~d, rounds: ~d~n", [Major, Minor, Patch, Cores, Rounds]).
