:- module(tickprof_packages,
          [ package_call/1,             % +Goal
            load_packages_for/1,        % +Public
            name_package/2              % +Error, -Named
          ]).
:- set_module(base(system)).

/** <module> The libraries that come with SWI-Prolog's optional packages

They are loaded by the call that needs them. An import, or a declaration for the
autoloader, would put them and their shared objects into every saved state.
*/

%   provided(?Indicator, ?Library, ?Public)
%
%   Public are the names of tickprof's predicates that may need it.

provided(current_test/5,     library(plunit),    [prof_dice_tests]).
provided(delete_directory_and_contents/1, library(filesex), []).
provided(edit/1,             library(edit),      [prof_edit]).
provided(json_write_dict/3,  Library,            [prof_export, prof_open]) :-
    (   exists_source(library(json))
    ->  Library = library(json)
    ;   Library = library(http/json)
    ).
provided(process_create/3,   library(process),   []).
provided(load_test_files/1,  library(plunit),    []).
provided(process_kill/2,     library(process),   []).
provided(process_wait/2,     library(process),   []).
provided(protobuf_message/2, library(protobufs), [prof_export]).
provided(run_tests/0,        library(plunit),    []).
provided(run_tests/1,        library(plunit),    [prof_dice_tests]).
provided(uri_file_name/2,    library(uri),       [prof_open]).
provided(www_open_url/1,     library(www_browser), [prof_open]).
provided(zopen/3,            library(zlib),      [prof_export]).

library_package(library(Name), Package) :-
    (   Name = Package/_
    ->  true
    ;   memberchk(Name, [filesex, memfile, process, socket, uri])
    ->  Package = clib
    ;   memberchk(Name, [json, plunit, protobufs, sgml, zlib]),
        Package = Name
    ).

%!  package_call(+Goal:callable) is nondet.
%
%   Call a predicate of an optional package.
%
%   @error tickprof_package(Package, Library) if that is not installed.

package_call(Goal) :-
    compound_name_arguments(Goal, Name, Arguments),
    length(Arguments, Arity),
    import_once(Name/Arity),
    apply(Name, Arguments).             % qsave_program/2 would see through call(Goal)

import_once(Indicator) :-
    (   current_predicate(Indicator)
    ->  true
    ;   provided(Indicator, Library, _)
    ->  use_module(Library, [Indicator])
    ).

%!  load_packages_for(+Public:atom) is det.
%
%   Load what tickprof's predicates of this name may need, as far as it is installed.

load_packages_for(Public) :-
    forall(( provided(Indicator, _, Users), memberchk(Public, Users) ),
           catch(import_once(Indicator), error(tickprof_package(_, _), _), true)).

%!  name_package(+Error, -Named) is det.
%
%   Named is Error, unless that is about a library of a package that is missing.

name_package(Error, Named) :-
    (   subsumes_term(error(existence_error(source_sink, library(_)), _), Error),
        Error = error(existence_error(_, Library), _),
        library_package(Library, Package)
    ->  Named = error(tickprof_package(Package, Library), _)
    ;   Named = Error
    ).

:- multifile prolog:error_message//1.

prolog:error_message(tickprof_package(Package, Library)) -->
    [ 'This needs ~q, from SWI-Prolog\'s package ~w, which is not installed. '-[Library, Package],
      'On Debian, install swi-prolog-nox.'
    ].
