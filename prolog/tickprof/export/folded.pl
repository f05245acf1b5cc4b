:- module(tickprof_folded,
          [ write_folded/3              % +Profile, +Options, +Out
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [last/2]).
:- use_module('../stacks/samples', [samples_sum/3]).
:- use_module(plain_name, [one_line/2]).
:- use_module(locations, [each_stack/3, export_nodes/4, numbered_stacks/4]).

/** <module> Folded stacks, as flamegraph.pl reads them, with their weights
*/

%!  write_folded(+Profile, +Options:list, +Out:stream) is det.

write_folded(Profile, Options, Out) :-
    export_nodes(Profile, predicate, Options, Nodes),
    numbered_stacks(predicate, Nodes, Locations, Stacks),
    maplist(folded_name, Locations, List),
    compound_name_arguments(Names, names, List),
    forall(each_stack(Stacks, Path, Samples), write_line(Out, Names, Path, Samples)).

% A semicolon would split the name, and a final number would be taken for a count.
folded_name(Location, Name) :-
    one_line(Location.routine.name, Line),
    split_string(Line, ";", "", Parts),
    atomic_list_concat(Parts, '\x37e\', Whole),  % the Greek question mark looks the same
    (   split_string(Whole, " ", "", [_|Words]),
        last(Words, Last),
        split_string(Last, "", "0123456789.", [""])
    ->  atom_concat(Whole, '_', Name)
    ;   Name = Whole
    ).

write_line(Out, Names, Path, Samples) :-
    foldl(prepend_name(Names), Path, [], Outermost),
    atomic_list_concat(Outermost, ;, Line),
    samples_sum(Samples, _, Weight),
    format(Out, "~w ~d~n", [Line, Weight]).

prepend_name(Names, Location, Inner, [Name|Inner]) :-
    arg(Location, Names, Name).
