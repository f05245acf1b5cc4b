:- module(tickprof_callgrind,
          [ write_callgrind/3           % +Profile, +Options, +Out
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(hashtable), [ht_get/3, ht_new/1, ht_pairs/2, ht_put/3]).
:- use_module(library(lists), [member/2, sum_list/2]).
:- use_module('../profile/counts', [profile_counts/2]).
:- use_module('../profile/measure', [profile_measure/2]).
:- use_module('../stacks/samples', [samples_sum/3]).
:- use_module('../rows/goal_counts', [callee_sites/3]).
:- use_module('../stacks/counted_goals', [counted_goals/2]).
:- use_module('../stacks/selection', [selects_samples/2]).
:- use_module(plain_name, [one_line/2]).
:- use_module(locations, [export_nodes/4, numbered_stacks/4]).

/** <module> Callgrind's format, with weights as its costs

Its readers take a function's total to be the sum of the calls into it. So a call of
a function that is already on the stack is left out, and the roots are called by
`<all>`, which is location 0. A call has its true count where callee_sites/3 knows it, and
else says that it happened once.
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
    known_sites(Profile, Options, Sites),
    maplist(write_cost(Out, Locations, Sites), Costs).

known_sites(Profile, Options, Sites) :-
    (   \+ selects_samples(Options, _),
        counted_goals(Profile, Goals),
        Goals \== []
    ->  profile_counts(Profile, Counts),
        callee_sites(Counts, Goals, Sites)
    ;   empty_assoc(Sites)
    ).

event_name(Profile, Name) :-
    profile_measure(Profile, Measure),
    atom_chars(Measure.weight_unit, [First|Rest]),
    upcase_atom(First, Capital),
    atom_chars(Name, [Capital|Rest]).

% Table has a sum(Weight, Callee) for each Location-self and Location-calls(Function). Callee is one of
% the function's locations.
add_costs([], _, _, _, Weight, Weight).
add_costs([stack(Number, Samples, Inner)|Stacks], Locations-Table, Caller, Running0,
          Weight0, Weight) :-
    samples_sum(Samples, _, Self),
    add_cost(Table, Number-self, none, Self),
    arg(Number, Locations, Location),
    put_assoc(Location.function, Running0, true, Running),
    add_costs(Inner, Locations-Table, Number, Running, Self, Total),
    (   get_assoc(Location.function, Running0, _)
    ->  true
    ;   add_cost(Table, Caller-calls(Location.function), Number, Total)
    ),
    Weight1 is Weight0 + Total,
    add_costs(Stacks, Locations-Table, Caller, Running0, Weight1, Weight).

add_cost(Table, Key, Callee, More) :-
    (   ht_get(Table, Key, Sum)
    ->  arg(1, Sum, Before),
        After is Before + More,
        nb_setarg(1, Sum, After)
    ;   ht_put(Table, Key, sum(More, Callee))
    ).

write_cost(Out, Locations, Sites, (Number-What)-sum(Weight, CalleeNumber)) :-
    numbered_location(Number, Locations, Location),
    write_function(Out, "fl", "fn", Location),
    % A clause may be in another file than its predicate's first.
    (   get_dict(file, Location, Path),
        \+ get_dict(file, Location.routine, Path)
    ->  Line = 0
    ;   Line = Location.get(line, 0)
    ),
    (   What = calls(_)
    ->  numbered_location(CalleeNumber, Locations, Callee),
        write_function(Out, "cfl", "cfn", Callee),
        ( counted_calls(Sites, Location, Callee, Calls) -> true ; Calls = 1 ),
        format(Out, "calls=~d ~d~n", [Calls, Callee.routine.get(line, 0)])
    ;   true
    ),
    format(Out, "~d ~d~n", [Line, Weight]).

counted_calls(Sites, Location, Callee, Calls) :-
    _{file:File, line:Line} :< Location,
    get_dict(predicate, Location.routine, Caller),
    get_dict(predicate, Callee.routine, Called),
    get_assoc(Called, Sites, Goals),
    findall(Count,
            ( member(Goal, Goals),
              _{predicate:Caller, file:File, line:Line, placed:line, calls:Count} :< Goal
            ),
            Counts),
    sum_list(Counts, Calls),
    Calls > 0.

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
