:- module(bench_catalogue,
          [ program_file/2,             % ?Name, -File
            suite/3                     % ?Name, -Programs, -Modes
          ]).

/** <module> The programs that the benchmark runs
*/

%!  suite(?Name:atom, -Programs:list(atom), -Modes:list(atom)) is nondet.

suite(sampling,
      [ golomb, parsing, tabling, database, xref, bias, deep_rec, gc_implicit, hot_clause,
        state_machine, threads
      ],
      [loaded, profile, tickprof]).
suite(counting,
      [reverse, queens, symbolic, sorting, parsing, tabling, hot_clause],
      [calls, ports, profile, coverage]).
suite(loop, [loop], [calls, coverage]).

%!  program_file(?Name:atom, -File:atom) is nondet.
%
%   File defines main/0, which takes between 0.3 and about 1 second. Name may be any such file.

program_file(Name, File) :-
    atom(Name),
    \+ program(Name, _),
    !,
    absolute_file_name(Name, File, [access(read)]).
program_file(Name, File) :-
    program(Name, Directory),
    module_property(bench_catalogue, file(ThisFile)),
    file_directory_name(ThisFile, Here),
    absolute_file_name(Directory/Name, File,
                       [relative_to(Here), file_type(prolog), access(read)]).

program(golomb,        programs).
program(parsing,       programs).
program(tabling,       programs).
program(database,      programs).
program(xref,          programs).
program(reverse,       programs).
program(queens,        programs).
program(symbolic,      programs).
program(sorting,       programs).
program(idlers,        programs).
program(loop,          programs).
program(bias,          '../workloads').
program(deep_rec,      '../workloads').
program(gc_implicit,   '../workloads').
program(hot_clause,    '../workloads').
program(state_machine, '../workloads').
program(threads,       '../workloads').
