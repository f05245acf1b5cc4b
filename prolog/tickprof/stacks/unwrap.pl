:- module(tickprof_unwrap,
          [ unwrapped_predicates/4      % +Logged, +Counts, -Predicates, -Wrappers
          ]).
:- use_module(library(apply), [convlist/3, foldl/5]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [delete/3]).
:- use_module('../base/inner', [inner_indicator/2]).

/** <module> Undo the renaming of instrumented predicates, in a log's table
*/

%!  unwrapped_predicates(+Logged:compound, +Counts:compound, -Predicates:compound,
%!                       -Wrappers:assoc) is det.
%
%   In Predicates, a wrapper and its inner predicate have one description: the
%   wrapper's name with the inner one's clauses. Wrappers has the wrappers' numbers
%   as its keys.

unwrapped_predicates(Logged, Counts, Predicates, Wrappers) :-
    compound_name_arguments(Logged, Name, Entries),
    convlist(inner_entry, Entries, InnerPairs),
    table_of(InnerPairs, Inner),
    convlist(outer_entry(Inner), Entries, OuterPairs),
    table_of(OuterPairs, Outer),
    findall(Number-true, arg(_, Counts, count(Number, 2, _, _, _, _, _, _, _, _, _)), Pairs),
    table_of(Pairs, Several),
    foldl(unwrapped(Inner, Outer, Several), Entries, Unwrapped, 1-WrapperPairs, _-[]),
    compound_name_arguments(Predicates, Name, Unwrapped),
    table_of(WrapperPairs, Wrappers).

table_of(Pairs, Table) :-
    sort(1, @<, Pairs, Unique),
    list_to_assoc(Unique, Table).

inner_entry(Entry, (Module:Indicator)-Entry) :-
    Entry = predicate(Module, Name, Arity, _, _, _, _, _),
    inner_indicator(Name/Arity, Indicator).

outer_entry(Inner, Entry, (Module:Name/Arity)-Entry) :-
    Entry = predicate(Module, Name, Arity, _, _, _, _, _),
    get_assoc(Module:Name/Arity, Inner, _).

unwrapped(Inner, Outer, Several, Entry0, Entry, Number-Wrappers0, Next-Wrappers) :-
    Next is Number + 1,
    (   inner_entry(Entry0, Predicate-_)
    ->  Wrappers0 = Wrappers,
        joined(Predicate, Entry0, Outer, Entry)
    ;   outer_entry(Inner, Entry0, Predicate-_)
    ->  Wrappers0 = [Number-true|Wrappers],
        get_assoc(Predicate, Inner, Clauses),
        joined(Predicate, Clauses, Outer, Entry)
    ;   Wrappers0 = Wrappers,
        (   get_assoc(Number, Several, _)   % the one clause that the VM saw may be a wrapper's
        ->  Entry0 = predicate(Module, Name, Arity, Class, Flags0, File, Line, Label),
            delete(Flags0, single, Flags),
            Entry = predicate(Module, Name, Arity, Class, Flags, File, Line, Label)
        ;   Entry = Entry0
        )
    ).

joined(Module:Name/Arity, predicate(_, _, _, Class, InnerFlags, File, Line, _), Outer,
       predicate(Module, Name, Arity, Class, Flags, File, Line, Label)) :-
    (   get_assoc(Module:Name/Arity, Outer, predicate(_, _, _, _, OuterFlags, _, _, Label))
    ->  (   memberchk(grammar, OuterFlags)
        ->  Flags = [grammar|InnerFlags]
        ;   Flags = InnerFlags
        )
    ;   Flags = InnerFlags,
        Label = none
    ).
