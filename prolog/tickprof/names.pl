:- module(tickprof_names,
          [ predicate_text/2            % +Predicate, -Text
          ]).

/** <module> Predicates' names as text
*/

%!  predicate_text(+Predicate:compound, -Text:string) is det.
%
%   Text shows Module:Name/Arity, without the module if that is `user`. It does
%   not depend on the operators of the process that reads the log.

predicate_text(Module:Name/Arity, Text) :-
    module_prefix(Module, Prefix),
    (   is_punctuation(Name)
    ->  format(string(Text), "~s(~q)/~d", [Prefix, Name, Arity])
    ;   format(string(Text), "~s~q/~d", [Prefix, Name, Arity])
    ).

module_prefix(user, "") :-
    !.
module_prefix(Module, Prefix) :-
    format(string(Prefix), "~q:", [Module]).

is_punctuation(Name) :-
    memberchk(Name, [',', ;, '|']),
    !.
is_punctuation(Name) :-
    atom(Name),
    sub_atom(Name, 0, 1, _, _),
    forall(sub_atom(Name, _, 1, _, Char), char_type(Char, prolog_symbol)).
