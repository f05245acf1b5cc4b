:- module(tickprof_profile_labels,
          [ log_label_sets/2,           % +Log, -Sets
            profile_label/4,            % +Profile, ?Key, -Value, -Entries
            labels_value/3,             % +Labels, +Key, -Value
            value_name/2,               % +Value, -Name
            has_wanted_labels/2         % +Options, +Labels
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(profile, [log_table/3, profile_logs/2]).

/** <module> The labels in a profile

A label is Key-Value. Key is an atom. Value is a string, or `overflow` for all the values
that were past a limit.
*/

%!  log_label_sets(+Log:dict, -Sets:list(list(pair))) is det.
%
%   Sets has the sorted labels of each set that the log's leaves name, from set 0.

log_label_sets(Log, [[]|Sets]) :-
    log_table(Log, labels, Labels),
    log_table(Log, label_sets, Links),
    findall(Set,
            ( arg(Number, Links, _),
              set_labels(Number, Links, Labels, Unsorted),
              sort(1, @<, Unsorted, Set)
            ),
            Sets).

set_labels(0, _, _, []) :-
    !.
set_labels(Number, Links, Labels, [Key-Value|Pairs]) :-
    arg(Number, Links, set(Rest, Label)),
    arg(Label, Labels, label(Key, Value, _)),
    set_labels(Rest, Links, Labels, Pairs).

%!  profile_label(+Profile, ?Key:atom, -Value, -Entries:nonneg) is nondet.
%
%   One of the logs knows this label, and saw it entered so often within its window.

profile_label(Profile, Key, Value, Entries) :-
    profile_logs(Profile, Logs),
    member(Log, Logs),
    log_table(Log, labels, Labels),
    arg(_, Labels, label(Key, Value, Entries)).

%!  labels_value(+Labels:list(pair), +Key:atom, -Value) is det.
%
%   Value is `unlabelled` if Labels lack Key.

labels_value(Labels, Key, Value) :-
    (   memberchk(Key-Found, Labels)
    ->  Value = Found
    ;   Value = unlabelled
    ).

%!  value_name(+Value, -Name:string) is det.

value_name(overflow, Name) => Name = "<other values>".
value_name(unlabelled, Name) => Name = "<no label>".
value_name(Text, Name) => Name = Text.

%!  has_wanted_labels(+Options:list, +Labels:list(pair)) is semidet.
%
%   Labels meet every option label(Key=Value), in which Value is the name of a row.

has_wanted_labels(Options, Labels) :-
    forall(member(label(Key=Wanted), Options),
           ( labels_value(Labels, Key, Value),
             value_name(Value, Name),
             atom_string(Wanted, Text),
             Name == Text
           )).
