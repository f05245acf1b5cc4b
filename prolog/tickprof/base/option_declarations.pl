:- module(tickprof_option_declarations, []).
:- use_module(library(lists), [member/2]).
:- use_module(option_table, [option_type/3]).
:- use_module(option_types, [type_property/3]).

/** <module> Declare the options of the library's predicates to predicate_options/3

These make many clauses, and tickprof.pl is compiled anew by each program that loads it.
*/

term_expansion(takes_options(Indicator, Argument, Kinds),
               (:- predicate_options(tickprof:Indicator, Argument, Specifiers))) :-
    findall(Specifier,
            ( member(Kind, Kinds),
              option_type(Name, Kind, Type),
              ( type_property(Type, standard, Standard) -> true ; Standard = any ),
              Specifier =.. [Name, Standard]
            ),
            Specifiers).

takes_options(profinit/1, 1, [recording]).
takes_options(showprofres/1, 1, [report]).
takes_options(tickprof/2, 2, [recording, report]).
takes_options(prof_rows/3, 2, [report]).
takes_options(prof_report/2, 2, [report]).
takes_options(prof_export/4, 4, [report]).
takes_options(prof_diff/3, 3, [report, comparison]).
takes_options(prof_open/2, 2, [report]).
takes_options(prof_print_clauses/2, 2, [report]).
