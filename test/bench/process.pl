:- module(bench_process,
          [ run_prolog/3                % +Directory, +Arguments, +Environment
          ]).
:- use_module(library(lists), [append/3]).
:- use_module(library(process), [process_create/3, process_wait/2]).
:- use_module('../prolog/support/child', [checkout_path/2]).

/** <module> Start the Prolog that is measured
*/

%!  run_prolog(+Directory:atom, +Arguments:list, +Environment:list) is det.
%
%   Run a fresh Prolog that sees this checkout and writes its logs to Directory. It
%   shares our output. Throws unless it succeeds within half an hour.

run_prolog(Directory, Arguments, Environment) :-
    current_prolog_flag(executable, Swipl),
    getenv('TICKPROF_FOREIGN', Binaries),
    checkout_path(prolog, Sources),
    atom_concat('foreign=', Binaries, Foreign),
    atom_concat('library=', Sources, Library),
    % process_create/3 leaves SIGPROF blocked in the child, unlike a shell; env undoes that.
    append([ '--default-signal=PROF', timeout, '--foreground', '--signal=KILL', 1800,
             Swipl, '-f', none, '--no-packs', '-p', Foreign, '-p', Library,
             '--on-error=status', '-t', halt
           ], Arguments, Words),
    flush_output,
    process_create(path(env), Words,
                   [ environment(['TICKPROF_DIR'=Directory|Environment]), stdin(null),
                     process(Pid)
                   ]),
    process_wait(Pid, Status),
    (   Status == exit(0)
    ->  true
    ;   throw(error(process_error(Arguments, Status), _))
    ).
