:- module(tickprof_log_names,
          [ numbered_files/3,           % +Files, +Separator, -Pairs
            warn_of_newer_logs/2        % +Files, +Read
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, max_member/2, member/2]).
:- use_module(library(ordsets), [ord_memberchk/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(foreign, ['$tickprof_identify'/2]).

/** <module> The files beside a log NAME: its pieces NAME-N, and later runs NAME.N
*/

%!  numbered_files(+Files:list(atom), +Separator:atom, -Pairs:list(pair)) is det.
%
%   Pairs has File-Numbered for each file whose name is that of one of Files, then
%   Separator and digits. Files are absolute.

numbered_files(Files, Separator, Pairs) :-
    sort(Files, Sorted),
    maplist(file_directory_name, Sorted, All),
    sort(All, Directories),
    findall(File-Numbered,
            ( member(Directory, Directories),
              catch(directory_files(Directory, Names), error(_, _), fail),
              member(Name, Names),
              numbered_name(Name, Separator, Base),
              path_in(Directory, Base, File),
              ord_memberchk(File, Sorted),
              path_in(Directory, Name, Numbered)
            ),
            Pairs).

numbered_name(Name, Separator, Base) :-
    atomic_list_concat([First|More], Separator, Name),
    once(append(Middle, [Digits], More)),
    atom_codes(Digits, [Code|Codes]),
    forall(member(Digit, [Code|Codes]), between(0'0, 0'9, Digit)),
    atomic_list_concat([First|Middle], Separator, Base).

path_in(Directory, Name, Path) :-
    (   Directory == (/)
    ->  atom_concat(/, Name, Path)
    ;   atomic_list_concat([Directory, /, Name], Path)
    ).

%!  warn_of_newer_logs(+Files:list(atom), +Read:list(atom)) is det.
%
%   Warn of each of Files whose name a later run found taken, unless the newest such
%   run is among those that are Read.

warn_of_newer_logs(Files, Read) :-
    numbered_files(Files, '.', Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    forall(( member(File-Others, Groups),
             newest_log(Others, Start-Newest),
             start_time(File, Own),
             Start > Own,
             \+ memberchk(Newest, Read)
           ),
           print_message(warning, tickprof(newer_log(File, Newest)))).

newest_log(Files, Newest) :-
    findall(Start-File, ( member(File, Files), start_time(File, Start) ), Logs),
    max_member(Newest, Logs).

start_time(File, Start) :-
    '$tickprof_identify'(File, log(Start, _, _, _)).
