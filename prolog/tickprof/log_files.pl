:- module(tickprof_log_files,
          [ log_place/3,                % +Options, +Lifetime, -Place
            place_path/2,               % +Place, -Path
            creation_error/3,           % +Path, +Cause, +Message
            remember_log/2,             % +File, +Lifetime
            own_log/2,                  % ?File, ?Lifetime
            forget_log/1,               % +File
            delete_log/1                % +File
          ]).
:- use_module(foreign, ['$tickprof_host'/1]).

/** <module> Where logs go, and which ones this process wrote

A log's lifetime is `kept` or `temporary`.
*/

:- create_prolog_flag(profile_dir, '', [type(atom), keep(true)]).

% A forked child inherits these facts, but the logs are not its own.
:- dynamic written_log/3.               % Process, File, Lifetime
:- volatile written_log/3.

%!  log_place(+Options:list, +Lifetime:atom, -Place:compound) is det.
%
%   Place is Directory/Pattern, and does not depend on the working directory.

log_place(Options, Lifetime, Absolute/Pattern) :-
    log_directory(Options, Lifetime, Directory),
    absolute_file_name(Directory, Absolute),
    (   memberchk(file(Pattern), Options)
    ->  true
    ;   Pattern = 'PROFILING_%p'
    ).

%!  place_path(+Place:compound, -Path:atom) is det.
%
%   Path is the absolute name that a new log should get if it is free.

place_path(Directory/Pattern, Path) :-
    atom_codes(Pattern, Codes),
    expanded(Codes, Pieces),
    atomic_list_concat(Pieces, File),
    (   is_absolute_file_name(File)
    ->  Whole = File
    ;   atomic_list_concat([Directory, /, File], Whole)
    ),
    absolute_file_name(Whole, Path).

expanded([], []).
expanded([Code|Codes], [Piece|Pieces]) :-
    (   Code == 0'%,
        Codes = [Letter|Rest],
        placeholder(Letter, Piece)
    ->  expanded(Rest, Pieces)
    ;   char_code(Piece, Code),
        expanded(Codes, Pieces)
    ).

placeholder(0'%, '%').
placeholder(0'p, Process) :-
    current_prolog_flag(pid, Process).
placeholder(0'h, Host) :-
    '$tickprof_host'(Host).
placeholder(0't, Time) :-
    get_time(Now),
    stamp_date_time(Now, Date, 'UTC'),
    format_time(atom(Time), '%Y%m%dT%H%M%SZ', Date).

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

%!  creation_error(+Path:atom, +Cause:atom, +Message:atom) is det.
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
    forget_log(File).

%!  forget_log(+File:atom) is det.

forget_log(File) :-
    retractall(written_log(_, File, _)).
