:- module(suite,
          [ suite_files/2,              % +Pattern, -Files
            suite_result/5              % +File, +Recording, +Company, -Result, -Samples
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(error), [existence_error/2]).
:- use_module(library(filesex), [directory_file_path/3, directory_member/3]).
:- use_module(library(readutil), [read_file_to_terms/3]).
:- use_module('../../prolog/tickprof').
:- use_module('../prolog/support/child').

/** <module> SWI-Prolog's own tests, with and without the profiler
*/

%!  suite_files(+Pattern:atom, -Files:list(atom)) is det.
%
%   Pattern, such as 'GC/*', is relative to the directory in SWIPL_TESTS.

suite_files(Pattern, Files) :-
    (   getenv('SWIPL_TESTS', Given)
    ->  absolute_file_name(Given, Directory)
    ;   Directory = '/usr/lib/swi-prolog/test/Tests'
    ),
    atomic_list_concat([Directory, /, Pattern, '.pl'], Path),
    expand_file_name(Path, Files),
    (   Files = [First|_],
        exists_file(First)
    ->  true
    ;   existence_error(file, Path)
    ).

%!  suite_result(+File, +Recording, +Company, -Result, -Samples:nonneg) is det.
%
%   Run File in a child, as run_suite_file/3 does. Result is `hang`, crash(Status)
%   or Outcome-Counts, where Counts has Passed-Failed for each call of plunit.

suite_result(File, Recording, Company, Result, Samples) :-
    module_property(suite, file(Here)),
    absolute_file_name('suite_child.pl', Script, [relative_to(Here)]),
    (   Recording == plain
    ->  Library = false
    ;   Library = true
    ),
    with_child(run_suite_file(File, Recording, Company),
               [ load([Script]), library(Library), timeout(200), env(['MALLOC_PERTURB_'=165]),
                 flags(['--on-error=print', '--on-warning=print'])
               ],
               Child,
               ( child_result(Child, Result), samples(Child.directory, Samples) )).

child_result(Child, Result) :-
    directory_file_path(Child.directory, result, File),
    (   catch(finish_child(Child, Ended), error(format(_, [_, timeout|_]), _), fail)
    ->  (   Ended.status == exit(0),
            exists_file(File)
        ->  read_file_to_terms(File, [Result], [])
        ;   Result = crash(Ended.status),
            format(user_error, "~s", [Ended.err])
        )
    ;   Result = hang
    ).

% A crash may leave a log without its header.
samples(Directory, Samples) :-
    aggregate_all(sum(Taken),
                  ( directory_member(Directory, Log, [matches('PROFILING_*')]),
                    catch(prof_summary(Log, Summary), error(tickprof_log(_, empty), _), fail),
                    _{ticks:Ticks, lost:Lost} :< Summary,
                    Taken is Ticks - Lost
                  ),
                  Samples).
