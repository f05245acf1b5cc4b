:- module(tickprof_scratch,
          [ with_scratch_directory/3    % -Directory, :Goal, -Status
          ]).
:- use_module('../base/packages', [package_call/1]).

/** <module> A private directory that no signal but SIGKILL leaves behind
*/

:- meta_predicate with_scratch_directory(-, 0, -).

%!  with_scratch_directory(-Directory:atom, :Goal, -Status:nonneg) is semidet.
%
%   A signal that ends a command unwinds Goal instead, so that its cleanups run. Status is then
%   what a shell reports for that signal, and else 0.

with_scratch_directory(Directory, Goal, Status) :-
    tmp_file(tickprof, Directory),
    catch(( setup_call_cleanup(create(Directory), once(Goal), remove(Directory)),
            Status = 0
          ),
          ended_by(Number),
          Status is 128 + Number).

ending(hup, 1).
ending(int, 2).
ending(quit, 3).
ending(pipe, 13).
ending(term, 15).

create(Directory) :-
    forall(ending(Signal, _), on_signal(Signal, _, unwind)),
    make_directory(Directory),
    package_call(chmod(Directory, 0o700)).

unwind(Signal) :-
    ignore_endings,
    ending(Signal, Number),
    throw(ended_by(Number)).

ignore_endings :-
    forall(ending(Signal, _), on_signal(Signal, _, ignore)).

remove(Directory) :-
    package_call(delete_directory_and_contents(Directory)).
