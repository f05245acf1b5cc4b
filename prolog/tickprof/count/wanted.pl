:- module(tickprof_wanted,
          [ choose_level/2,             % +File, +Level
            loading_level/2,            % +File, -Level
            is_library_code/0
          ]).
:- use_module('../base/loading', [is_own_file/1]).
:- use_module('../base/private', [source_module/1]).

/** <module> Which code is to be instrumented, and at what level
*/

:- create_prolog_flag(profiling, off, [type(atom), keep(true)]).

:- dynamic chosen_level/2.              % File, Level

%!  choose_level(+File:atom, +Level:atom) is det.
%
%   From now on File is loaded at Level, whatever the flag says.

choose_level(File, Level) :-
    retractall(chosen_level(File, _)),
    assertz(chosen_level(File, Level)).

%!  loading_level(+File:atom, -Level:atom) is semidet.
%
%   The level for the clauses that File is loading now. Fails if that is `off`.
%   A wrong value of the flag is passed on.

loading_level(File, Level) :-
    (   chosen_level(File, Level)
    ->  true
    ;   current_prolog_flag(profiling, Level),
        Level \== off,
        \+ is_library_code,
        \+ is_own_file(File)
    ),
    Level \== off.

%!  is_library_code is semidet.
%
%   The code that is being loaded is SWI-Prolog's.

is_library_code :-
    source_module(Module),
    module_property(Module, class(Class)),
    memberchk(Class, [system, library, development]),
    !.
is_library_code :-
    source_location(File, _),
    is_in_home(File).

is_in_home(File) :-
    current_prolog_flag(home, Home),
    atom_concat(Home, '/library/', Library),
    sub_atom(File, 0, _, _, Library).
