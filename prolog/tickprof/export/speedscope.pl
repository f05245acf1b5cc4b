:- module(tickprof_speedscope,
          [ write_speedscope/3          % +Profile, +Options, +Out
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [reverse/2, sum_list/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3, pairs_values/2]).
:- use_module('../base/json_text', [write_json/2]).
:- use_module('../profile/measure', [profile_measure/2]).
:- use_module('../profile/profile', [profile_timeline/3]).
:- use_module('../stacks/samples', [samples_moment/2, samples_thread/2, samples_weight/2]).
:- use_module(locations, [export_nodes/4, numbered_stacks/4, thread_text/2]).

/** <module> speedscope's format: a profile for each thread, with its samples in time order
*/

%!  write_speedscope(+Profile, +Options:list, +Out:stream) is det.

write_speedscope(Profile, Options, Out) :-
    profile_measure(Profile, Measure),
    (   Measure.name == allocation      % it has no times
    ->  Timeline = Profile
    ;   profile_timeline(Profile, 1, Timeline)
    ),
    export_nodes(Timeline, predicate, Options, Nodes),
    numbered_stacks(predicate, Nodes, Locations, Stacks),
    maplist(location_object, Locations, Shared),
    foldl(moments([]), Stacks, Moments, []),
    keysort(Moments, Sorted),
    group_pairs_by_key(Sorted, Threads),
    atom_string(Measure.weight_unit, Unit),
    maplist(thread_profile(Unit), Threads, Profiles),
    write_json(Out, _{ '$schema':"https://www.speedscope.app/file-format-schema.json",
                       exporter:"tickprof", shared:_{frames:Shared}, profiles:Profiles
                     }),
    nl(Out).

location_object(Location, Object) :-
    (   _{file:Path, line:Line} :< Location
    ->  atom_string(Path, File),
        Object = _{name:Location.routine.name, file:File, line:Line}
    ;   Object = _{name:Location.routine.name}
    ).

% The samples of one stack share its list of locations.
moments(Outer, stack(Location, Samples, Inner)) -->
    { Index is Location - 1 },
    (   { Samples == [] }
    ->  []
    ;   { reverse([Index|Outer], Path) },
        foldl(moment(Path), Samples)
    ),
    foldl(moments([Index|Outer]), Inner).

moment(Path, Samples) -->
    { samples_thread(Samples, Thread),
      samples_moment(Samples, Moment),
      samples_weight(Samples, Weight)
    },
    [Thread-(Moment-(Path-Weight))].

thread_profile(Unit, Thread-Moments, _{ type:"sampled", name:Name, unit:Unit, startValue:0,
                                        endValue:End, samples:Paths, weights:Weights
                                      }) :-
    thread_text(Thread, Name),
    keysort(Moments, InOrder),
    pairs_values(InOrder, Samples),
    pairs_keys_values(Samples, Paths, Weights),
    sum_list(Weights, End).
