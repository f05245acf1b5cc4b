:- module(tickprof_names,
          [ predicate_text/3,           % +Predicate, +Flags, -Text
            module_prefix/2             % +Module, -Prefix
          ]).

/** <module> Predicates' names as text
*/

%!  predicate_text(+Predicate:compound, +Flags:list(atom), -Text:string) is det.
%
%   Text shows Module:Name/Arity, as a grammar rule if Flags say so. It does not
%   depend on the operators of the process that reads the log.

predicate_text(Module:Name/Arity, Flags, Text) :-
    module_prefix(Module, Prefix),
    (   memberchk(grammar, Flags),
        Arity >= 2
    ->  Slash = "//", Shown is Arity - 2
    ;   Slash = "/", Shown = Arity
    ),
    (   is_punctuation(Name)
    ->  format(string(Text), "~s(~q)~s~d", [Prefix, Name, Slash, Shown])
    ;   format(string(Text), "~s~q~s~d", [Prefix, Name, Slash, Shown])
    ).

%!  module_prefix(+Module:atom, -Prefix:string) is det.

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
