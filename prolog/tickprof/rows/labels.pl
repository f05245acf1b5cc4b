:- module(tickprof_label_rows,
          [ label_rows/4                % +Key, +Tree, +Options, -Pairs
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(assoc), [assoc_to_list/2, get_assoc/3, list_to_assoc/2, put_assoc/4]).
:- use_module('../profile/labels',
              [ durations_percentile/3, has_wanted_labels/2, keeps_label_times/2, labels_value/3,
                profile_durations/3, profile_label/4, value_name/2
              ]).
:- use_module('../stacks/routines', [marker_routine/2, routine_fields/2]).
:- use_module(sums, [group_rows/4, sums_row/5]).

/** <module> A row for each value of a label

Entries count only while their thread is sampled, so a goal that began before the run has time but
no entry. They are logged with the next samples, so at the edge of a window, or in a nearly idle
server, some fall into a later window.
*/

%!  label_rows(+Key:atom, +Tree:dict, +Options:list, -Pairs:list(pair)) is det.
%
%   Pairs are Value-Row, in no order. Rows have their entries as `calls`, and the seconds
%   that these took as `p50`, `p99` and `max`, unless Options keep only a part of a value's samples.

label_rows(Key, Tree, Options, Pairs) :-
    group_rows([labels, state], group_value(Key), Tree, Sampled),
    (   \+ keeps_label_times(Options, Key)
    ->  Pairs = Sampled
    ;   findall(Value-Entries,
                ( profile_label(Tree.profile, Key, Value, Entries),
                  Entries > 0,
                  has_wanted_labels(Options, [Key-Value])
                ),
                Entered),
        maplist(with_no_calls, Sampled, Uncounted),
        list_to_assoc(Uncounted, Rows0),
        foldl(add_entries, Entered, Rows0, Rows1),
        profile_durations(Tree.profile, Key, Timed),
        foldl(add_durations(Options), Timed, Rows1, Rows),
        assoc_to_list(Rows, Pairs)
    ).

% A sample that was lost or could not be read may have had any label.
group_value(Key, Sum, Value, Fields) :-
    _{labels:Labels, state:State} :< Sum,
    (   Labels == [], State == unknown
    ->  Value = unknown,
        marker_routine(unknown, Routine),
        routine_fields(Routine, Fields)
    ;   labels_value(Labels, Key, Value),
        value_fields(Value, Fields)
    ).

value_fields(Value, row{name:Name, kind:Kind}) :-
    value_name(Value, Name),
    ( string(Value) -> Kind = code ; Kind = Value ).

with_no_calls(Value-Row0, Value-Row) :-
    (   memberchk(Value, [unknown, unlabelled])
    ->  Row = Row0
    ;   Row = Row0.put(calls, 0)
    ).

add_entries(Value-Entries, Rows0, Rows) :-
    value_row(Value, Rows0, Row),
    Calls is Row.calls + Entries,
    put_assoc(Value, Rows0, Row.put(calls, Calls), Rows).

add_durations(Options, (Key-Value)-Durations, Rows0, Rows) :-
    (   has_wanted_labels(Options, [Key-Value])
    ->  value_row(Value, Rows0, Row),
        maplist(durations_percentile(Durations), [50, 99, 100], [Median, High, Longest]),
        put_assoc(Value, Rows0, Row.put(_{p50:Median, p99:High, max:Longest}), Rows)
    ;   Rows = Rows0
    ).

value_row(Value, Rows, Row) :-
    (   get_assoc(Value, Rows, Found)
    ->  Row = Found
    ;   value_fields(Value, Fields),
        sums_row(Fields.put(calls, 0), 0, 0, 0, Row)
    ).
