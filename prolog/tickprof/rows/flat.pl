:- module(tickprof_flat_rows,
          [ flat_rows/5,                % +Profile, +Nodes, +Counts, +Options, -Rows
            unit_rows/3,                % +Unit, +Nodes, -Pairs
            unit_key/4,                 % +Unit, +Frame, -Key, -Caption
            frame_line/3,               % +Frame, -Path, -Line
            hottest_first/3             % +Options, +Rows, -Sorted
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module('../base/option_table', [option_value/2]).
:- use_module('../profile/names', [module_prefix/2]).
:- use_module('../stacks/routines', [marker_routine/2, routine_caption/2]).
:- use_module('../stacks/frame',
              [ frame_clause/2, frame_outline/2, frame_path_line/3, frame_placed/2,
                frame_routine/2
              ]).
:- use_module('../stacks/samples',
              [ samples_activity/2, samples_depth/2, samples_state/2, samples_thread/2
              ]).
:- use_module('../stacks/sums', [is_collection/1, sums_by_samples/3, sums_by_frame/3]).
:- use_module(counted, [with_counts/4]).
:- autoload(labels, [label_rows/5]).

:- set_prolog_flag(optimise, true).

/** <module> The rows of the flat view
*/

%!  flat_rows(+Profile, +Nodes:list, +Counts:list(dict), +Options:list, -Rows:list(dict)) is det.

flat_rows(Profile, Nodes, Counts, Options, Rows) :-
    option_value(by(Given), Options),
    (   Given == thread, option_value(pools(true), Options)
    ->  Unit = pool
    ;   Unit = Given
    ),
    (   Unit = label(Key)
    ->  label_rows(Key, Profile, Nodes, Options, Pairs)
    ;   unit_rows(Unit, Nodes, Sampled),
        with_counts(Unit, Counts, Sampled, Pairs)
    ),
    pairs_values(Pairs, Unsorted),
    hottest_first(Options, Unsorted, Rows).

%!  hottest_first(+Options:list, +Rows:list(dict), -Sorted:list(dict)) is det.
%
%   Honours the option sort(Key). Where rows have `gc`, it counts with `self`, and the rows of
%   collection rank by what no other row has set off.

hottest_first(Options, Rows, Sorted) :-
    option_value(sort(Order), Options),
    foldl(add_uncharged, Rows, 0, Uncharged),
    map_list_to_pairs(rank(Order, Uncharged), Rows, Ranked),
    msort(Ranked, Ordered),
    pairs_values(Ordered, Sorted).

add_uncharged(Row, Sum0, Sum) :-
    (   _{gc:Collection, kind:Kind, self:Self} :< Row
    ->  (   is_collection(Kind)
        ->  Sum is Sum0 + Self
        ;   Sum is Sum0 - Collection
        )
    ;   Sum = Sum0
    ).

rank(Order, Uncharged, Row, Rank-Name) :-
    _{self:Own, total:Total, name:Name} :< Row,
    (   _{gc:Collection, kind:Kind} :< Row
    ->  (   is_collection(Kind)
        ->  Self is min(Own, Uncharged)
        ;   Self is Own + Collection
        )
    ;   Self = Own
    ),
    (   get_dict(calls, Row, Calls)
    ->  true
    ;   Calls = -1
    ),
    order_values(Order, Self, Total, Calls, Values),
    negated(Values, Rank).

order_values(self,  Self, Total, Calls, [Self, Calls, Total]).
order_values(total, Self, Total, Calls, [Total, Self, Calls]).
order_values(calls, Self, Total, Calls, [Calls, Self, Total]).

negated([], []).
negated([Value|Values], [Negated|Others]) :-
    Negated is -Value,
    negated(Values, Others).

%!  unit_rows(+Unit:atom, +Nodes:list, -Pairs:list(pair)) is det.
%
%   Pairs are Key-Row, in no order.

unit_rows(Unit, Nodes, Pairs) :-
    (   memberchk(Unit, [thread, pool, instruction, depth])
    ->  sums_by_samples(samples_key(Unit), Nodes, Pairs)
    ;   sums_by_frame(unit_key(Unit), Nodes, Pairs)
    ).

samples_key(thread, Samples, Key, Caption), samples_thread(Samples, Thread), Thread \== [] =>
    Key = thread(Thread),
    atom_string(Thread, Name),
    Caption = row{name:Name, kind:code}.
samples_key(pool, Samples, Key, Caption), samples_thread(Samples, Thread), Thread \== [] =>
    pool_name(Thread, Name),
    Key = pool(Name),
    Caption = row{name:Name, kind:code}.
samples_key(depth, Samples, Key, Caption), samples_depth(Samples, Depth), Depth > 0 =>
    depth_band(Depth, Key, High),
    (   Key =:= High
    ->  number_string(Key, Name)
    ;   format(string(Name), "~D-~D", [Key, High])
    ),
    Caption = row{name:Name, kind:code, depth:Key}.
samples_key(instruction, Samples, Key, Caption),
        samples_state(Samples, State), memberchk(State, [running, waiting]) =>
    samples_activity(Samples, _-Instruction),
    Key = instruction(Instruction),
    (   Instruction == none
    ->  Caption = row{name:"<instruction not known>", kind:unknown}
    ;   atom_string(Instruction, Name),
        Caption = row{name:Name, kind:code}
    ).
samples_key(instruction, Samples, Key, Caption) =>
    samples_state(Samples, State),
    marker_key(State, Key, Caption).
samples_key(_, _, Key, Caption) =>
    marker_key(unknown, Key, Caption).

% Put `*` for the number that ends a thread's name. The result also selects the pool.
pool_name(Thread, Name) :-
    atom_string(Thread, Text),
    split_string(Text, "", "0123456789", [Stem]),
    (   Stem == ""
    ->  Name = "[0-9]*"
    ;   sub_string(Text, Before, Length, After, Stem),
        After > 0
    ->  End is Before + Length,
        sub_string(Text, 0, End, _, Prefix),
        string_concat(Prefix, "*", Name)
    ;   Name = Text
    ).

marker_key(Marker, Marker, Caption) :-
    marker_routine(Marker, Routine),
    routine_caption(Routine, Caption).

% One band per depth up to 7, and then one per doubling.
depth_band(Depth, Low, High) :-
    (   Depth < 8
    ->  Low = Depth, High = Depth
    ;   Low is 1 << msb(Depth),
        High is 2 * Low - 1
    ).

%!  unit_key(+Unit:atom, +Frame, -Key, -Caption:dict) is det.
%
%   The row that Frame belongs to.

unit_key(Unit, Frame, Key, Caption) :-
    frame_routine(Frame, Routine),
    (   \+ get_dict(class, Routine, marker),
        code_key(Unit, Routine, Frame, Key, Plain)
    ->  true
    ;   get_dict(key, Routine, Key),
        routine_caption(Routine, Plain)
    ),
    (   Unit == line
    ->  put_dict(gc, Plain, 0, Caption)
    ;   Caption = Plain
    ).

% Fails where the row is that of the whole routine.
code_key(clause, Routine, Frame, clause(Routine.key, Number, Path, Line), Caption) :-
    frame_clause(Frame, clause(Number, file(Path, _), Line)),
    routine_caption(Routine, Whole),
    clause_name(Routine, Frame, Name),
    Placed = Whole.put(_{name:Name, file:Path, line:Line}),
    (   Number > 0
    ->  Caption = Placed.put(clause, Number)
    ;   Caption = Placed
    ).
code_key(clause, Routine, _, occurrence(Routine.key, Name), Caption) :-
    get_dict(occurrence, Routine, Name),
    routine_caption(Routine, Whole),
    Caption = Whole.put(name, Name).
% A row of a whole predicate has no line: that of its first clause may never have run.
code_key(line, Routine, Frame, Key, Caption) :-
    frame_placed(Frame, Placed),
    routine_caption(Routine, Whole),
    (   frame_line(Frame, Path, Line)
    ->  Key = line(Path, Line, Placed),
        Caption = Whole.put(_{file:Path, line:Line, placed:Placed})
    ;   Key = whole(Routine.key, Placed),
        ( del_dict(line, Whole, _, Unlined) -> true ; Unlined = Whole ),
        Caption = Unlined.put(placed, Placed)
    ).
code_key(module, Routine, _, module(Module), row{name:Name, kind:code}) :-
    Module:_ = Routine.predicate,
    atom_string(Module, Name).
code_key(file, Routine, Frame, Key, Caption) :-
    (   (   frame_clause(Frame, clause(_, file(Path, _), _))
        ;   get_dict(source, Routine, file(Path, _))
        )
    ->  atom_string(Path, Name),
        Key = file(Path),
        Caption = row{name:Name, kind:code, file:Path}
    ;   Key = no_file,
        Caption = row{name:"<foreign or asserted code>", kind:code}
    ).

%!  frame_line(+Frame, -Path:atom, -Line:integer) is semidet.
%
%   As frame_path_line/3, but a frame that is still choosing a clause has no line.

frame_line(Frame, Path, Line) :-
    \+ frame_placed(Frame, selection),
    frame_path_line(Frame, Path, Line).

clause_name(Routine, Frame, Name) :-
    (   \+ get_dict(origin, Routine, _),
        frame_outline(Frame, outline(_, Head, _, _))
    ->  Module:_ = Routine.predicate,
        module_prefix(Module, Prefix),
        copy_term(Head, Shown),
        term_variables(Shown, Variables),
        anonymous(Variables),
        format(string(Name), "~s~W",
               [Prefix, Shown, [quoted(true), numbervars(true), module(system)]])
    ;   get_dict(occurrence, Routine, Name)
    ->  true
    ;   Name = Routine.name
    ).

anonymous([]).
anonymous(['$VAR'('_')|Variables]) :-
    anonymous(Variables).
