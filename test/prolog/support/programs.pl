:- module(programs,
          [ with_program/3,             % +Lines, -Program, :Goal
            write_lines/3,              % +Path, +Lines, +Options
            load_program/2,             % +Path, -Module
            program_profile/2,          % +Module, -Profile
            hot_lines/3,                % +Profile, +Path, -Numbers
            marked_lines/2,             % +Lines, -Numbers
            must_equal/2,               % +Found, +Expected
            spin/0,
            spin/1                      % ?Anything
          ]).
:- use_module(library(filesex), [directory_file_path/3]).
:- use_module(library(gensym), [gensym/2]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module('../../../prolog/tickprof').
:- use_module(child, [contains/2, with_directory/2]).

/** <module> Profile a small program that is given as lines of text

A program has a main/0, spends its time in spin/0,1, and marks with `% hot` the
lines that should get it. None of them may have less than a third of the time.
*/

:- meta_predicate with_program(+, -, 0).

%!  with_program(+Lines:list(string), -Program:dict, :Goal) is semidet.
%
%   Run Goal while the file exists. Program has its `path`, `module` and `profile`.

with_program(Lines, program{path:Path, module:Module, profile:Profile}, Goal) :-
    with_directory(Directory,
                   ( directory_file_path(Directory, 'program.pl', Path),
                     write_lines(Path, Lines, []),
                     load_program(Path, Module),
                     program_profile(Module, Profile),
                     Goal
                   )).

%!  write_lines(+Path:atom, +Lines:list(string), +Options:list) is det.
%
%   Options are newline(dos) and those of open/4. The encoding is UTF-8 by default.

write_lines(Path, Lines, Options) :-
    ( memberchk(encoding(_), Options) -> Opening = Options ; Opening = [encoding(utf8)|Options] ),
    setup_call_cleanup(open(Path, write, Out, Opening),
                       ( forall(member(newline(Mode), Options), set_stream(Out, newline(Mode))),
                         forall(member(Line, Lines), format(Out, "~s~n", [Line]))
                       ),
                       close(Out)).

%!  load_program(+Path:atom, -Module:atom) is det.

load_program(Path, Module) :-
    gensym(program_, Module),
    Module:import(programs:spin/0),
    Module:import(programs:spin/1),
    set_prolog_flag(encoding, utf8),
    load_files(Module:Path, []).

%!  program_profile(+Module:atom, -Profile) is det.
%
%   A first run does the autoloading. As main/0 is not the last goal, its caller names it.

program_profile(Module, Profile) :-
    once(Module:main),
    with_directory(Directory, profile_rounds(30, Module, Directory, Profile)).

% Unlike sampled/4, this leaves out the check of every view, which takes longer than the run.
profile_rounds(Rounds, Module, Directory, Profile) :-
    Rounds < 100000,
    setup_call_cleanup(profinit([dir(Directory), sample_rate(2000)]),
                       ( profon, forall(between(1, Rounds, _), ( Module:main, atom(a) )) ),
                       profend),
    prof_log(Log),
    prof_summary(Log, Summary),
    (   Summary.ticks >= 120
    ->  prof_load(Log, Profile)
    ;   More is Rounds * min(10, 1 + 150 // (Summary.ticks + 1)) + Rounds // 2,
        profile_rounds(More, Module, Directory, Profile)
    ).

%!  hot_lines(+Profile, +Path:atom, -Numbers:list(integer)) is det.
%
%   The lines of Path with more than 7% of the time in or under them.

hot_lines(Profile, Path, Numbers) :-
    prof_rows(Profile, [by(line)], Rows),
    prof_summary(Profile, Summary),
    findall(Number,
            ( member(Row, Rows),
              _{file:Path, line:Number, total:Total} :< Row,
              Total > 0.07 * Summary.seconds
            ),
            Unsorted),
    msort(Unsorted, Numbers).

%!  marked_lines(+Lines:list(string), -Numbers:list(integer)) is det.

marked_lines(Lines, Numbers) :-
    findall(Number, ( nth1(Number, Lines, Line), contains(Line, "% hot") ), Numbers).

%!  must_equal(+Found, +Expected) is det.
%
%   Throws unless they are equal, so that a failed test shows both.

must_equal(Found, Expected) :-
    (   Found == Expected
    ->  true
    ;   throw(error(domain_error(Expected, Found), _))
    ).

%!  spin is det.
%!  spin(?Anything) is det.

spin :-
    count_down(10000).

spin(_) :-
    count_down(10000).

count_down(0) :-
    !.
count_down(Count) :-
    Left is Count - 1,
    count_down(Left).
