:- module(tickprof_options,
          [ checked_options/3,          % +Kinds, +Given, -Options
            reversed_window/3           % +Options, -From, -To
          ]).
:- use_module(library(error), [domain_error/2, must_be/2, instantiation_error/1]).
:- use_module(option_table, [option_type/3]).
:- use_module(option_types, [must_have_type/2]).
:- reexport(option_types, [indicator_pattern/2]).

/** <module> Check the options that users give
*/

%!  checked_options(+Kinds:list(atom), +Given:list, -Options:list) is det.
%
%   Options is Given with each option written as Name(Value). Kinds holds some of
%   `recording`, `report` and `comparison`.
%
%   @error An ISO error that names the first wrong option.

checked_options(Kinds, Given, Options) :-
    must_be(list, Given),
    checked_list(Given, Kinds, Options),
    forall(reversed_window(Options, From, To), reject(domain_error(between(From, inf), To), to)).

%!  reversed_window(+Options:list, -From:number, -To:number) is semidet.

reversed_window(Options, From, To) :-
    memberchk(from(From), Options),
    memberchk(to(To), Options),
    number(From), number(To),
    To < From.

checked_list([], _, []).
checked_list([Given|More], Kinds, [Option|Options]) :-
    checked_option(Kinds, Given, Option),
    checked_list(More, Kinds, Options).

checked_option(_, Given, _) :-
    var(Given),
    !,
    instantiation_error(Given).
checked_option(Kinds, Given, Option) :-
    name_value(Given, Name, Value),
    option_type(Name, Kind, Type),
    memberchk(Kind, Kinds),
    !,
    Option =.. [Name, Value],
    catch(must_have_type(Type, Value), error(Formal, _), reject(Formal, Name)).
checked_option(_, Given, _) :-
    domain_error(tickprof_option, Given).

name_value(Name=Value, Name, Value) :-
    atom(Name).
name_value(Option, Name, Value) :-
    compound(Option),
    compound_name_arguments(Option, Name, [Value]).

reject(Formal, Name) :-
    format(atom(Where), 'in the option ~w', [Name]),
    throw(error(Formal, context(_, Where))).
