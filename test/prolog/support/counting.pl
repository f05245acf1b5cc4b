:- module(counting,
          [ with_source/3,              % +Lines, -Path, :Goal
            with_counted/4,             % +Level, +Lines, -Module, :Goal
            load_at_level/3,            % +Level, +Path, -Module
            counts_of/2,                % +Indicator, -Counts
            test_program/2              % +Name, -Path
          ]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module('../../../prolog/tickprof').
:- use_module(child, [with_directory/2]).
:- use_module(programs, [load_program/2, write_lines/3]).

/** <module> Load small programs with counters
*/

:- meta_predicate
    with_source(+, -, 0),
    with_counted(+, +, -, 0).

with_source(Lines, Path, Goal) :-
    with_directory(Directory,
                   ( directory_file_path(Directory, 'program.pl', Path),
                     write_lines(Path, Lines, []),
                     call_cleanup(once(Goal), unload_file(Path))
                   )).

with_counted(Level, Lines, Module, Goal) :-
    with_source(Lines, Path, ( load_at_level(Level, Path, Module), Goal )).

load_at_level(Level, Path, Module) :-
    setup_call_cleanup(set_prolog_flag(profiling, Level),
                       load_program(Path, Module),
                       set_prolog_flag(profiling, off)).

%   Counts is [], [Calls] or [Calls, Exits, Redos, Fails, Exceptions].
counts_of(Indicator, Counts) :-
    findall(Count, profile_data(Indicator, _, Count), Counts).

test_program(Name, Path) :-
    module_property(counting, file(Here)),
    atom_concat('../programs/', Name, Relative),
    absolute_file_name(Relative, Path, [relative_to(Here), extensions([pl]), access(read)]).
