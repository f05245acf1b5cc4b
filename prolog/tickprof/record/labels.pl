:- module(tickprof_labels,
          [ record_labels/0
          ]).
:- use_module('../base/private', [own_predicate/1]).
:- use_module('../base/foreign', ['$tickprof_label'/2]).
:- use_module('../base/name_hook', [has_hook/0, head_label/2]).

/** <module> Log the names that user:prolog_predicate_name/2 gives to predicates
*/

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
