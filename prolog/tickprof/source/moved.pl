:- module(tickprof_source_moved,
          [ moved_sources/3             % +Options, +Files, -Moved
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(file, [source_state/2]).

/** <module> Find source files that have moved since the run
*/

%!  moved_sources(+Options:list, +Files:compound, -Moved:compound) is det.
%
%   Apply each source_map(Old=New) to a log's table of files. The first place with
%   the text that ran wins; failing that the first that exists, so that the report
%   names it as changed.

moved_sources(Options, Files, Moved) :-
    compound_name_arguments(Files, Name, Sources),
    maplist(moved_source(Options), Sources, Found),
    compound_name_arguments(Moved, Name, Found).

moved_source(Options, file(Path, Status), file(Found, Status)) :-
    (   ( new_path(Options, Path, Found) ; Found = Path ),
        source_state(file(Found, Status), same)
    ->  true
    ;   new_path(Options, Path, Found),
        exists_file(Found)
    ->  true
    ;   Found = Path
    ).

new_path(Options, Path, Moved) :-
    member(source_map(Old=New), Options),
    (   atom_concat(Directory, /, Old)
    ->  true
    ;   atom_string(Directory, Old)
    ),
    atom_concat(Directory, Rest, Path),
    ( Rest == '' ; sub_atom(Rest, 0, _, _, /) ),
    atom_concat(New, Rest, Relative),
    (   sub_atom(Relative, 0, _, _, '/proc/')
    ->  Moved = Relative                % Prolog would take another root's directories for ours
    ;   absolute_file_name(Relative, Moved)
    ).
