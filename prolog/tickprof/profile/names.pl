:- module(tickprof_names,
          [ entry_name/2,               % +Entry, -Name
            given_name/3,               % +DisplayName, +Predicate, -Text
            predicate_text/3,           % +Predicate, +Flags, -Text
            module_prefix/2             % +Module, -Prefix
          ]).
:- use_module('../base/name_hook', [hook_display_name/2]).
:- use_module(entries, [predicate_flags/2, predicate_indicator/2, predicate_display_name/2]).

/** <module> Predicates' names as text
*/

%!  entry_name(+Entry:compound, -Name:string) is det.
%
%   Entry is from a log's table of predicates, and is not generated code.

entry_name(Entry, Text) :-
    predicate_indicator(Entry, Predicate),
    predicate_display_name(Entry, DisplayName),
    (   given_name(DisplayName, Predicate, Text)
    ->  true
    ;   predicate_flags(Entry, Flags),
        predicate_text(Predicate, Flags, Text)
    ).

%!  given_name(+DisplayName, +Predicate:compound, -Text:string) is semidet.
%
%   Text is the display name in the log, or else what the reader's own hook says.

given_name(DisplayName, Predicate, Text) :-
    (   string(DisplayName)
    ->  Text = DisplayName
    ;   hook_display_name(Predicate, Text)
    ).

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
