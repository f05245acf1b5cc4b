:- module(tickprof_options,
          [ checked_options/3,          % +Kinds, +Given, -Options
            option_specifiers/2,        % +Kinds, -Specifiers
            is_option/1,                % +Option
            must_be_label/1,            % @Label
            text_term/2,                % +Text, -Term
            indicator_pattern/2         % +Indicator, -Pattern
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(error), [domain_error/2, must_be/2, instantiation_error/1, type_error/2]).
:- use_module(library(lists), [last/2, member/2]).
:- use_module(option_table, [option_type/3]).
:- use_module(private, [keeping_source_location/1]).
:- autoload(time_text, [time_parts/2]).

/** <module> Check the options that users give
*/

%!  checked_options(+Kinds:list(atom), +Given:list, -Options:list) is det.
%
%   Options is Given with each option written as Name(Value). Kinds holds
%   `recording`, `report` or both.
%
%   @error An ISO error that names the first wrong option.

checked_options(Kinds, Given, Options) :-
    must_be(list, Given),
    checked_list(Given, Kinds, Options),
    (   memberchk(from(From), Options),
        memberchk(to(To), Options),
        number(From), number(To),
        To < From
    ->  reject(domain_error(between(From, inf), To), to)
    ;   true
    ).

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
    catch(check_value(Type, Value), error(Formal, _), reject(Formal, Name)).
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

%!  option_specifiers(+Kinds:list(atom), -Specifiers:list(compound)) is det.
%
%   Specifiers describe the options of Kinds to predicate_options/3.

option_specifiers(Kinds, Specifiers) :-
    findall(Specifier,
            ( member(Kind, Kinds),
              option_type(Name, Kind, Type),
              standard_type(Type, Standard),
              Specifier =.. [Name, Standard]
            ),
            Specifiers).

% The nearest type of must_be/2 that allows all that check_value/2 does.
standard_type(one_of(Atoms), Type) => Type = oneof(Atoms).
standard_type(integer(Low, High), Type) => Type = between(Low, High).
standard_type(seconds(Least), Type) => Low is float(Least), Type = between(Low, 1.0e9).
standard_type(percent, Type) => Type = between(0.0, 100.0).
standard_type(Own, Type), memberchk(Own, [boolean, nonneg]) => Type = Own.
standard_type(Own, Type), memberchk(Own, [path, file]) => Type = text.
standard_type(Own, Type), memberchk(Own, [path_pair, label]) => Type = compound.
standard_type(_, Type) => Type = any.

%!  is_option(+Option:compound) is semidet.
%
%   Option has the name of a recording or report option.

is_option(Option) :-
    functor(Option, Name, 1),
    once(option_type(Name, _, _)).

%!  must_be_label(@Label) is det.
%
%   @error An ISO error unless Label is Key=Value, as in prof_label/2.

must_be_label(Label) :-
    must_be(nonvar, Label),
    (   Label = (Key=Value)
    ->  must_be_label_key(Key),
        must_be(nonvar, Value),
        (   ( atom(Value) ; string(Value) ; number(Value) )
        ->  true
        ;   type_error(label_value, Value)
        )
    ;   type_error('Key=Value', Label)
    ).

must_be_label_key(Key) :-
    must_be(atom, Key),
    (   Key == ''
    ->  domain_error(label_key, Key)
    ;   true
    ).

%!  text_term(+Text:text, -Term) is det.
%
%   Read options as data. Asking for the quasi quotations keeps their parsers from
%   being called, and the input context may be that of a file that is being loaded.

text_term(Text, Term) :-
    keeping_source_location(term_string(Term, Text, [quasi_quotations(_), module(system)])).

check_value(one_of(Atoms), Value) :-
    must_be(atom, Value),
    (   memberchk(Value, Atoms)
    ->  true
    ;   domain_error(oneof(Atoms), Value)
    ).
check_value(unit(Atoms), Value) :-
    (   subsumes_term(label(_), Value)
    ->  Value = label(Key),
        must_be_label_key(Key)
    ;   check_value(one_of(Atoms), Value)
    ).
check_value(label, Value) :-
    must_be_label(Value).
check_value(integer(Low, High), Value) :-
    must_be(integer, Value),
    (   between(Low, High, Value)
    ->  true
    ;   domain_error(between(Low, High), Value)
    ).
check_value(nonneg, Value) :-
    must_be(nonneg, Value).
check_value(boolean, Value) :-
    must_be(boolean, Value).
check_value(seconds(Least), Value) :-
    must_be(number, Value),
    (   Value >= Least, Value =< 1000000000
    ->  true
    ;   domain_error(between(Least, 1000000000), Value)
    ).
check_value(time, Value) :-
    must_be(ground, Value),
    (   number(Value)
    ->  check_value(seconds(0), Value)
    ;   time_parts(Value, _)
    ->  true
    ;   type_error(seconds_or_time_of_day, Value)
    ).
check_value(percent, Value) :-
    must_be(number, Value),
    (   Value >= 0, Value =< 100
    ->  true
    ;   domain_error(between(0, 100), Value)
    ).
check_value(indicator, Value) :-
    must_be(nonvar, Value),
    (   indicator_pattern(Value, _)
    ->  true
    ;   type_error(predicate_indicator, Value)
    ).
check_value(path, Value) :-
    (   string(Value)
    ->  true
    ;   must_be(atom, Value)
    ),
    (   sub_atom(Value, _, _, _, '\0\')
    ->  domain_error(file_name, Value)
    ;   true
    ).
% A directory's name counts as taken, so its log would land beside it, with a suffix.
check_value(file, Value) :-
    check_value(path, Value),
    atomic_list_concat(Segments, /, Value),
    (   last(Segments, Base),
        memberchk(Base, ['', '.', '..'])
    ->  domain_error(file_name, Value)
    ;   true
    ).
check_value(thread, Value) :-
    (   integer(Value)
    ->  true
    ;   blob(Value, thread)
    ->  true
    ;   must_be(atom, Value)
    ).
check_value(some(Type), Value) :-
    (   Value == []
    ->  domain_error(non_empty_list, Value)
    ;   is_list(Value)
    ->  maplist(check_value(Type), Value)
    ;   check_value(Type, Value)
    ).
check_value(path_pair, Value) :-
    must_be(nonvar, Value),
    (   Value = (Old = New)
    ->  maplist(check_value(path), [Old, New])
    ;   type_error('Old=New', Value)
    ).
check_value(threads, Value) :-
    (   Value == all
    ->  true
    ;   Value == []
    ->  domain_error(non_empty_list, Value)
    ;   must_be(list, Value),
        maplist(check_value(thread), Value)
    ).

%!  indicator_pattern(+Indicator, -Pattern:compound) is semidet.
%
%   Pattern is the Module:Name/Arity that Indicator means. Without a module it
%   matches any. For the name of a row in angle brackets, it is marker(String).

indicator_pattern(Text, Pattern), is_bracketed(Text) =>
    atom_string(Text, Name),
    Pattern = marker(Name).
indicator_pattern(Module:Plain, Pattern), atom(Module) =>
    indicator_pattern(Plain, Pattern),
    Pattern = Module:_.
indicator_pattern(Name/Arity, Pattern), is_name(Name), integer(Arity), Arity >= 0 =>
    Pattern = _:Name/Arity.
indicator_pattern(Name//Arity, Pattern), is_name(Name), integer(Arity), Arity >= 0 =>
    WithLists is Arity + 2,
    Pattern = _:Name/WithLists.
indicator_pattern(_, _) =>
    fail.

is_bracketed(Text) :-
    ( atom(Text) ; string(Text) ),
    sub_atom(Text, 0, 1, _, <),
    sub_atom(Text, _, 1, 0, >),
    !.

is_name(Name) :-
    ( atom(Name) ; Name == [] ),
    !.
