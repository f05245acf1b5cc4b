:- module(tickprof_log_files,
          [ log_path/3,                 % +Options, +Lifetime, -Path
            creation_error/3,           % +Path, +Cause, +Message
            remember_log/2,             % +File, +Lifetime
            own_log/2,                  % ?File, ?Lifetime
            delete_log/1                % +File
          ]).

/** <module> Where logs go, and which ones this process wrote

A log's lifetime is `kept` or `temporary`.
*/

:- create_prolog_flag(profile_dir, '', [type(atom), keep(true)]).

% A forked child inherits these facts, but the logs are not its own.
:- dynamic written_log/3.               % Process, File, Lifetime
:- volatile written_log/3.

%!  log_path(+Options:list, +Lifetime:atom, -Path:atom) is det.
%
%   Path is the absolute name that a new log should get if it is free.

log_path(Options, Lifetime, Path) :-
    log_directory(Options, Lifetime, Directory),
    (   memberchk(file(File), Options)
    ->  true
    ;   current_prolog_flag(pid, Process),
        atom_concat('PROFILING_', Process, File)
    ),
    (   is_absolute_file_name(File)
    ->  Relative = File
    ;   atomic_list_concat([Directory, /, File], Relative)
    ),
    absolute_file_name(Relative, Path).

log_directory(Options, Lifetime, Directory) :-
    directory_choice(Options, Lifetime, Directory),
    \+ atom_length(Directory, 0),
    !.

directory_choice(Options, _, Directory) :-
    memberchk(dir(Directory), Options).
directory_choice(_, _, Directory) :-
    current_prolog_flag(profile_dir, Directory).
directory_choice(_, _, Directory) :-
    getenv('TICKPROF_DIR', Directory).
directory_choice(_, temporary, Directory) :-
    current_prolog_flag(tmp_dir, Directory).
directory_choice(_, _, '.').

%!  creation_error(+Path:atom, +Cause:atom, +Message:atom) is erroneous.
%
%   Raise the error for a log that could not be created.

creation_error(Path, Cause, Message) :-
    file_directory_name(Path, Directory),
    cause_error(Cause, Directory, Path, Formal),
    format(atom(Advice), '~w; choose the directory with dir(Dir) or TICKPROF_DIR', [Message]),
    throw(error(Formal, context(profinit/1, Advice))).

cause_error(missing, Directory, _, existence_error(directory, Directory)).
cause_error(denied, Directory, _, permission_error(write, directory, Directory)).
cause_error(other, _, Path, permission_error(create, file, Path)).

%!  remember_log(+File:atom, +Lifetime:atom) is det.

remember_log(File, Lifetime) :-
    current_prolog_flag(pid, Process),
    retractall(written_log(_, File, _)),
    assertz(written_log(Process, File, Lifetime)).

%!  own_log(?File:atom, ?Lifetime:atom) is nondet.

own_log(File, Lifetime) :-
    current_prolog_flag(pid, Process),
    written_log(Process, File, Lifetime).

%!  delete_log(+File:atom) is det.
%
%   Delete File, unless someone else has.

delete_log(File) :-
    catch(delete_file(File), error(existence_error(_, _), _), true),
    retractall(written_log(_, File, _)).
