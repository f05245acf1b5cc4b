:- module(tickprof_loading,
          [ is_own_file/1               % +File
          ]).
:- set_module(base(system)).
:- if(current_prolog_flag(autoload, false)).
:- use_module(library(debug), []).      % or 9.2.9 cannot load library(error): they import each other
:- endif.
:- use_module(isolation, [is_isolated/0, isolated/1, with_clauses/2]).
:- use_module(packages, [name_package/2]).

/** <module> Load tickprof's code, and the libraries that it needs, apart from the program

Much of tickprof loads after the program, which may have changed Prolog's syntax. So:

  - tickprof's modules inherit from `system`, and see none of the operators,
    expansions and predicates of `user`;
  - they load under the default flags;
  - of the expansions in `system`, only SWI-Prolog's own apply to them.

An entry point sets its own base and loads this module first. That holds for all
that it loads next, at any time.
*/

:- meta_predicate load_guarded(:, +).
:- thread_local is_loading/0.

%!  is_own_file(+File:atom) is semidet.
%
%   File is one of the pack's Prolog files.

is_own_file(File) :-
    own_directory(Directory),
    atom_concat(Directory, Rest, File),
    ( Rest == '.pl' -> true ; sub_atom(Rest, 0, _, _, /) ).

:- dynamic own_directory/1.
:- prolog_load_context(directory, Base),
   file_directory_name(Base, Directory),
   retractall(own_directory(_)),
   assertz(own_directory(Directory)).

:- multifile user:prolog_load_file/2.
:- dynamic user:prolog_load_file/2.

% A hook catches the loads that the program sets off too, as by turning autoloading off.
user:prolog_load_file(Module:Spec, Options) :-
    \+ memberchk(tickprof(isolated), Options),
    loads_for_tickprof(Module),
    isolated(load_guarded(Module:Spec, Options)).

loads_for_tickprof(Module) :-
    (   module_property(Module, file(File)),
        is_own_file(File)
    ->  true
    ;   is_isolated,
        module_property(Module, class(library))
    ).

load_guarded(Spec, Options) :-
    (   is_loading
    ->  Guards = []
    ;   findall(Guard, guard(Guard), Guards)
    ),
    catch(with_clauses(Guards, load_files(Spec, [tickprof(isolated)|Options])), Error,
          ( name_package(Error, Named), throw(Named) )).

guard(tickprof_loading:is_loading).
guard((user:thread_message_hook(Error, error, _) :- tickprof_loading:throw_in_load(Error))).
guard((system:Hook :- tickprof_loading:is_loading, !, tickprof_loading:stock_expansion(Hook))) :-
    (   Hook = term_expansion(_, _)
    ;   Hook = term_expansion(_, _, _, _)
    ;   Hook = goal_expansion(_, _)
    ;   Hook = goal_expansion(_, _, _, _)
    ).

:- public throw_in_load/1, stock_expansion/1.

% The loader would print each error and go on. One exception says more than dozens of these.
throw_in_load(Error) :-
    subsumes_term(error(_, _), Error),
    throw(Error).

stock_expansion(term_expansion(Header, [Header, (:- set_module(base(system)))])) :-
    subsumes_term((:- module(_, _)), Header),
    prolog_load_context(source, File),
    is_own_file(File),
    !.
stock_expansion(Hook) :-
    clause(system:Hook, Body, Reference),
    clause_property(Reference, file(File)),
    is_stock_file(File),
    call(system:Body).

% The files of Prolog's kernel are no source files. That test is the slower one.
is_stock_file(File) :-
    current_prolog_flag(home, Home),
    (   sub_atom(File, 0, _, _, Home)
    ->  true
    ;   \+ source_file(File)
    ).
