:- module(suite_child,
          [ run_suite_file/3            % +File, +Recording, +Company
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(plunit), [set_test_options/1]).

/** <module> Run one of SWI-Prolog's test files, and write what came of it to the file `result`
*/

:- dynamic counts/2.                    % Passed, Failed
:- multifile user:message_hook/3.

user:message_hook(plunit(Summary), silent, _) :-
    is_dict(Summary, plunit),
    _{passed:Passed, failed:Failed} :< Summary,
    assertz(counts(Passed, Failed)),
    fail.

%!  run_suite_file(+File:atom, +Recording:atom, +Company:nonneg) is det.
%
%   Recording is `plain` or a clock. Company is the number of threads that start
%   and stop the profiler meanwhile. A plain run has them too, since a test may
%   notice them.

run_suite_file(File, Recording, Company) :-
    working_directory(Directory, Directory),
    set_test_options([load(always), silent(true)]),
    act(Recording, Directory, start),
    findall(Thread,
            ( between(1, Company, _), thread_create(meddle(Recording, Directory), Thread) ),
            Threads),
    outcome(File, Outcome),
    maplist(dismiss, Threads),
    findall(Passed-Failed, counts(Passed, Failed), Counts),
    atom_concat(Directory, result, Result),
    setup_call_cleanup(open(Result, write, Out),
                       format(Out, "~q.~n", [Outcome-Counts]),
                       close(Out)).

outcome(File, Outcome) :-
    file_base_name(File, Base),
    file_name_extension(Main, _, Base),
    catch(( load_files(user:File, []), user:Main -> Outcome = passed ; Outcome = failed ),
          _,
          Outcome = threw).

dismiss(Thread) :-
    thread_send_message(Thread, done),
    thread_join(Thread).

meddle(Recording, Directory) :-
    thread_self(Me),
    Wait is random_float / 20,
    (   thread_get_message(Me, done, [timeout(Wait)])
    ->  true
    ;   Choice is random(4) + 1,
        arg(Choice, actions(profoff, profalt, profend, profon(150)), Action),
        act(Recording, Directory, Action),
        act(Recording, Directory, start),
        meddle(Recording, Directory)
    ).

% Another thread may have got there first, and then an action fails with a warning.
user:message_hook(tickprof(_), warning, _).

act(plain, _, _) :-
    !.
act(Clock, Directory, start) :-
    !,
    act(Clock, Directory, profinit([dir(Directory), time(Clock)])),
    act(Clock, Directory, profon(100)).
act(_, _, Action) :-
    Goal =.. [call, tickprof:Action],   % hidden from check/0: a plain run lacks the library
    ignore(Goal).
