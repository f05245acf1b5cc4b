:- module(tickprof_name_hook,
          [ has_hook/0,
            hook_label/2,               % +Predicate, -Label
            head_label/2                % +Head, -Label
          ]).

/** <module> The names that user:prolog_predicate_name/2 gives to predicates
*/

:- multifile user:prolog_predicate_name/2.

%!  has_hook is semidet.

has_hook :-
    \+ predicate_property(user:prolog_predicate_name(_, _), number_of_clauses(0)).

%!  hook_label(+Predicate:compound, -Label:string) is semidet.

hook_label(Module:Name/Arity, Label) :-
    has_hook,
    Arity =< 1024,
    functor(Head, Name, Arity),
    head_label(Module:Head, Label).

%!  head_label(+Head:compound, -Label:string) is semidet.

head_label(Head, Label) :-
    catch(user:prolog_predicate_name(Head, Name), error(_, _), fail),
    !,
    format(string(Label), "~w", [Name]).
