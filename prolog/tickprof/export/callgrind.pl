:- module(tickprof_callgrind,
          [ write_callgrind/3           % +Profile, +Options, +Out
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(hashtable), [ht_get/3, ht_new/1, ht_pairs/2, ht_put/3]).
:- use_module('../profile/measure', [profile_measure/2]).
:- use_module('../stacks/samples', [samples_sum/3]).
:- use_module(plain_name, [one_line/2]).
:- use_module(locations, [export_nodes/4, numbered_stacks/4]).

/** <module> Callgrind's format, with weights as its costs

Its readers take a function's total to be the sum of the calls into it. So a call of
a function that is already on the stack is left out, and the roots are called by
`<all>`, which is location 0. Calls are not counted: each says that it happened once.
*/

%!  write_callgrind(+Profile, +Options:list, +Out:stream) is det.

write_callgrind(Profile, Options, Out) :-
    export_nodes(Profile, line, Options, Nodes),
    numbered_stacks(line, Nodes, List, Stacks),
    compound_name_arguments(Locations, locations, List),
    empty_assoc(Nothing),
    ht_new(Table),
    add_costs(Stacks, Locations-Table, 0, Nothing, 0, Whole),
    ht_pairs(Table, Costs),
    event_name(Profile, Event),
    format(Out, "# callgrind format~nversion: 1~ncreator: tickprof~npositions: line~n\c
                 events: ~w~nsummary: ~d~n", [Event, Whole]),
    maplist(write_cost(Out, Locations), Costs).

event_name(Profile, Name) :-
    profile_measure(Profile, Measure),
    atom_chars(Measure.weight_unit, [First|Rest]),
    upcase_atom(First, Capital),
    atom_chars(Name, [Capital|Rest]).

% Table has a sum(Weight) for each Location-self and Location-calls(Callee).
add_costs([], _, _, _, Weight, Weight).
add_costs([stack(Number, Samples, Inner)|Stacks], Locations-Table, Caller, Running0,
          Weight0, Weight) :-
    samples_sum(Samples, _, Self),
    add_cost(Table, Number-self, Self),
    arg(Number, Locations, Location),
    put_assoc(Location.function, Running0, true, Running),
    add_costs(Inner, Locations-Table, Number, Running, Self, Total),
    (   get_assoc(Location.function, Running0, _)
    ->  true
    ;   add_cost(Table, Caller-calls(Number), Total)
    ),
    Weight1 is Weight0 + Total,
    add_costs(Stacks, Locations-Table, Caller, Running0, Weight1, Weight).

add_cost(Table, Key, More) :-
    (   ht_get(Table, Key, Sum)
    ->  arg(1, Sum, Before),
        After is Before + More,
        nb_setarg(1, Sum, After)
    ;   ht_put(Table, Key, sum(More))
    ).

write_cost(Out, Locations, (Number-What)-sum(Weight)) :-
    numbered_location(Number, Locations, Location),
    write_function(Out, "fl", "fn", Location),
    % A clause may be in another file than its predicate's first.
    (   get_dict(file, Location, Path),
        \+ get_dict(file, Location.routine, Path)
    ->  Line = 0
    ;   Line = Location.get(line, 0)
    ),
    (   What = calls(CalleeNumber)
    ->  numbered_location(CalleeNumber, Locations, Callee),
        write_function(Out, "cfl", "cfn", Callee),
        format(Out, "calls=1 ~d~n", [Callee.routine.get(line, 0)])
    ;   true
    ),
    format(Out, "~d ~d~n", [Line, Weight]).

numbered_location(0, _, location{function:0, routine:row{name:"<all>"}}) :-
    !.
numbered_location(Number, Locations, Location) :-
    arg(Number, Locations, Location).

% With an id in front, a name that starts with a parenthesis is not taken for one.
write_function(Out, FileKey, NameKey, Location) :-
    one_line(Location.routine.get(file, "???"), File),
    one_line(Location.routine.name, Name),
    Id is Location.function + 1,
    format(Out, "~s=(~d) ~s~n~s=(~d) ~s~n", [FileKey, Id, File, NameKey, Id, Name]).
