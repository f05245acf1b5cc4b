:- module(bench_catalogue,
          [ program_file/2              % ?Name, -File
          ]).

/** <module> The programs that the benchmark runs
*/

%!  program_file(?Name:atom, -File:atom) is nondet.
%
%   File defines main/0, which takes between 0.3 and about 1 second.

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
program(bias,          '../workloads').
program(deep_rec,      '../workloads').
program(gc_implicit,   '../workloads').
program(hot_clause,    '../workloads').
program(state_machine, '../workloads').
program(threads,       '../workloads').
