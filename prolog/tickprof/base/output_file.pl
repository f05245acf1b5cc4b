:- module(tickprof_output_file,
          [ with_output_file/3          % +File, +OpenOptions, :Write
          ]).
:- use_module(library(error), [existence_error/2, must_be/2, permission_error/3]).
:- use_module(library(lists), [member/2]).
:- use_module(foreign, ['$tickprof_identify'/2]).
:- use_module(packages, [package_call/1]).

/** <module> Write a file whole or not at all
*/

:- meta_predicate
    with_output_file(+, +, 1),
    write_file(+, +, +, 1),
    write_draft(+, +, 1, +),
    replace_file(+, +, 1).

%!  with_output_file(+File:text, +OpenOptions:list, :Write) is semidet.
%
%   Call Write with a stream. If it fails or throws, a regular File stays as it was.
%   With the option private(true), only its owner can read a new file.
%
%   @error permission_error(replace, profile_log, File) if File is a log, unless the
%   option extends(Module:Test) is given and call(Test, Path) succeeds.

with_output_file(File, Options, Write) :-
    (   string(File)
    ->  true
    ;   must_be(atom, File)
    ),
    absolute_file_name(File, Path),
    (   exists_directory(Path)
    ->  permission_error(write, directory, File)
    ;   '$tickprof_identify'(Path, _),
        \+ ( memberchk(extends(Test), Options), \+ is_special(Path), call(Test, Path) )
    ->  throw(error(permission_error(replace, profile_log, File),
                    context(_, 'choose another name, or delete the log first')))
    ;   is_special(Path)
    ->  write_file(Path, append, Options, Write)
    ;   read_link(Path, _, Target)
    ->  replace_file(Target, Options, Write)
    ;   replace_file(Path, Options, Write)
    ).

% A descriptor can lead to a regular file, but its other users would not follow a rename.
is_special(Path) :-
    member(Descriptor, ['/dev/stdout', '/dev/stderr', '/dev/fd/', '/proc/']),
    sub_atom(Path, 0, _, _, Descriptor),
    !.
is_special(Path) :-
    access_file(Path, exist),
    \+ exists_file(Path).

replace_file(Path, Options, Write) :-
    file_directory_name(Path, Directory),
    must_be_writable(Directory, Path),
    tmp_file(tickprof, Unique),
    file_base_name(Unique, Base),
    atomic_list_concat([Directory, '/.', Base], Draft),
    call_cleanup(( write_file(Draft, write, Options, write_draft(Draft, Options, Write)),
                   rename_file(Draft, Path)
                 ),
                 ( exists_file(Draft) -> delete_file(Draft) ; true )).

write_draft(Draft, Options, Write, Out) :-
    (   memberchk(private(true), Options)
    ->  package_call(chmod(Draft, 0o600))
    ;   true
    ),
    call(Write, Out).

% Otherwise the error would name the draft, and a rename would pass over a read-only file.
must_be_writable(Directory, Path) :-
    (   \+ exists_directory(Directory)
    ->  existence_error(directory, Directory)
    ;   \+ access_file(Directory, write)
    ->  permission_error(write, directory, Directory)
    ;   \+ access_file(Path, write)
    ->  permission_error(write, file, Path)
    ;   true
    ).

write_file(Path, Mode, Options, Write) :-
    setup_call_cleanup(open(Path, Mode, Out, Options),
                       ( once(call(Write, Out)), flush_output(Out) ),
                       close(Out, [force(true)])).
