:- module(tickprof_labels,
          [ record_labels/0,
            hook_label/2                % +Predicate, -Label
          ]).
:- use_module('../base/private', [own_predicate/1]).
:- use_module('../base/foreign', ['$tickprof_label'/2]).

/** <module> The names that user:prolog_predicate_name/2 gives to predicates
*/

:- multifile user:prolog_predicate_name/2.

%!  record_labels is det.
%
%   Put the hook's names in the open log, for readers that lack the hook.

record_labels :-
    forall(( has_hook,
             current_module(Module),
             own_predicate(Module:Head),
             head_label(Module:Head, Label)
           ),
           '$tickprof_label'(Module:Head, Label)).

has_hook :-
    \+ predicate_property(user:prolog_predicate_name(_, _), number_of_clauses(0)).

%!  hook_label(+Predicate:compound, -Label:string) is semidet.

hook_label(Module:Name/Arity, Label) :-
    has_hook,
    Arity =< 1024,
    functor(Head, Name, Arity),
    head_label(Module:Head, Label).

head_label(Head, Label) :-
    catch(user:prolog_predicate_name(Head, Name), error(_, _), fail),
    !,
    format(string(Label), "~w", [Name]).
