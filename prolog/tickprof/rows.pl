:- module(tickprof_rows,
          [ profile_rows/3,             % +Profile, +Options, -Rows
            first_rows/3                % +Options, +Rows, -First
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(call_tree).
:- use_module(steps).
:- use_module(tally).

/** <module> The rows of the flat views

A label is a dict with those keys of a row that are no measurements.
*/

%!  profile_rows(+Profile, +Options:list, -Rows:list(dict)) is det.
%
%   As prof_rows/3, with checked Options.

profile_rows(Profile, Options, Rows) :-
    option(by(Unit), Options, predicate),
    option(sort(Order), Options, self),
    profile_call_tree(Profile, Options, Nodes),
    unit_tallies(Unit, Nodes, Tallies),
    map_list_to_pairs(rank(Order), Tallies, Ranked),
    keysort(Ranked, Sorted),
    pairs_values(Sorted, Hottest),
    first_rows(Options, Hottest, First),
    maplist(tally_row, First, Rows).

%!  first_rows(+Options:list, +Rows:list, -First:list) is det.
%
%   Apply the option top(Count).

first_rows(Options, Rows, First) :-
    (   option(top(Count), Options),
        length(Rows, Length),
        Length > Count
    ->  length(First, Count),
        append(First, _, Rows)
    ;   First = Rows
    ).

rank(Order, tally(Label, _, Self, Total), rank(First, Second, Label.name)) :-
    (   Order == total
    ->  First is -Total, Second is -Self
    ;   First is -Self, Second is -Total
    ).

tally_row(tally(Label, Ticks, Self, Total), Row) :-
    SelfSeconds is Self / 1.0e6,
    TotalSeconds is Total / 1.0e6,
    Row = Label.put(row{ticks:Ticks, self:SelfSeconds, total:TotalSeconds}).

unit_tallies(thread, Nodes, Tallies) :-
    !,
    tally_samples(thread_key, Nodes, Tallies).
unit_tallies(Unit, Nodes, Tallies) :-
    tally_steps(step_key(Unit), Nodes, Tallies).

thread_key(samples(Thread, _, _, _, _), Thread, Label) :-
    (   Thread == []
    ->  marker_step(unknown, Step),
        step_key(predicate, Step, _, Label)
    ;   atom_string(Thread, Name),
        Label = row{name:Name, kind:code}
    ).

step_key(Unit, Step, Key, Label) :-
    step_routine(Step, Routine),
    (   Routine.class == marker
    ->  Key = Routine.name,
        Label = row{name:Routine.name, kind:Routine.kind}
    ;   step_clause(Step, Clause),
        code_key(Unit, Routine, Clause, Key, Label)
    ).

code_key(predicate, Routine, _, Routine.predicate, Label) :-
    routine_label(Routine, Label).
code_key(clause, Routine, Clause, Key, Label) :-
    routine_label(Routine, Whole),
    (   Clause = clause(Number, file(Path, _), Line)
    ->  Key = clause(Routine.predicate, Number, Path, Line),
        Placed = Whole.put(_{file:Path, line:Line}),
        (   Number > 0
        ->  Label = Placed.put(clause, Number)
        ;   Label = Placed
        )
    ;   Key = Routine.predicate,
        Label = Whole
    ).
code_key(module, Routine, _, Module, row{name:Name, kind:code}) :-
    Module:_ = Routine.predicate,
    atom_string(Module, Name).
code_key(file, Routine, Clause, Key, Label) :-
    (   (   Clause = clause(_, file(Path, _), _)
        ;   get_dict(source, Routine, file(Path, _))
        )
    ->  atom_string(Path, Name),
        Key = file(Path),
        Label = row{name:Name, kind:code, file:Path}
    ;   Key = no_file,
        Label = row{name:"<foreign or asserted code>", kind:code}
    ).

routine_label(Routine, Label) :-
    Unplaced = row{name:Routine.name, kind:code, predicate:Routine.predicate},
    (   get_dict(source, Routine, file(Path, _))
    ->  Label = Unplaced.put(_{file:Path, line:Routine.line})
    ;   Label = Unplaced
    ).
