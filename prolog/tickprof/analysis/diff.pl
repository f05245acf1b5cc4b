:- module(tickprof_diff,
          [ diff_rows/4,                % +Old, +New, +Options, -Rows
            diff_measure/3,             % +Profile, +Options, -Measure
            diff_cautions/4,            % +Old, +New, +Options, -Texts
            compared_name/2,            % +Name, -Key
            is_change/1,                % +Row
            is_regression/2             % +Limit, +Row
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(assoc), [gen_assoc/3, get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(option), [option/3]).
:- use_module(library(pairs),
              [group_pairs_by_key/2, map_list_to_pairs/3, pairs_keys/2, pairs_values/2]).
:- use_module('../base/option_table', [option_value/2]).
:- use_module('../base/messages', [version_text/2]).
:- use_module('../base/wording', [option_text/2]).
:- use_module('../profile/counts', [is_clause_count/1, profile_counts/2]).
:- use_module('../profile/inferences', [profile_inferences/2]).
:- use_module('../profile/measure', [amount_per_tick/2, profile_measure/2]).
:- use_module('../profile/profile', [must_share_clock/1, profile_logs/2]).
:- use_module('../profile/texts', [text_conflicts/2]).
:- use_module('../profile/selection', [is_selection/1]).
:- use_module(noise, [change_noise/6, values_mean/2]).
:- use_module(views, [profile_rows/3]).

/** <module> What became slower or faster between two versions

A side is a profile, or a list with one for each run. A run is run(Tick, Parts), with the amount of
one tick, or 0 for exact figures. Parts maps a row's key to part(Fields, Amount, Self, Ticks), where
Amount is what is compared. noise.pl judges the changes.
*/

%!  diff_rows(+Old, +New, +Options:list, -Rows:list(dict)) is det.
%
%   The first row is of all that is compared, and its name says what that is. The others are of
%   predicates: those beyond the noise first, and larger changes before smaller ones. Each has `old`
%   and `new`, which are means over the runs, the part of their difference that is the `machine`'s,
%   the rest as `change`, and its `noise`. It has a `verdict` (`slower`, `faster`, `noise`, or
%   `same` for equal exact figures), and `percent` unless `old` is 0.

diff_rows(Old, New, Options, [Whole|Rows]) :-
    maplist(side_profiles, [Old, New], [Olds, News]),
    append(News, Olds, Profiles),
    side_logs(Profiles, Logs),
    option_value(compare(Quantity), Options),
    ( compared_count(Options, _) -> true ; must_share_clock(Logs) ),
    maplist(maplist(profile_run(Quantity, Options)), [Olds, News], [OldRuns, NewRuns]),
    append(NewRuns, OldRuns, Runs),
    findall(Key-Fields,
            ( member(run(_, Parts), Runs), gen_assoc(Key, Parts, part(Fields, _, _, _)), Fields \== none ),
            All),
    sort(1, @<, All, Named),
    length(Named, Count),
    Deviations is sqrt(2 * log(100 * (Count + 1))),
    drift(Olds-News, Options, Drift),
    whole_name(Options, Name),
    maplist(maplist(whole_value), [OldRuns, NewRuns], [OldWholes, NewWholes]),
    compared(row{name:Name, kind:whole}, OldWholes, NewWholes, Deviations-Drift, Whole),
    baselines(OldRuns, OldWholes, Baselines),
    maplist(key_row(OldRuns-NewRuns, Baselines, Deviations-Drift), Named, Unsorted),
    map_list_to_pairs(rank, Unsorted, Ranked),
    keysort(Ranked, Ordered),
    pairs_values(Ordered, Rows).

% Counts and bytes are exact, so neither chance nor the machine's speed moves them.
is_exact(Options) :-
    ( compared_count(Options, _) -> true ; option_value(measure(allocation), Options) ).

compared_count(Options, Quantity) :-
    option_value(compare(Quantity), Options),
    memberchk(Quantity, [calls, inferences]).

whole_name(Options, Name) :-
    (   \+ is_exact(Options),
        filter_text(Options, Filter)
    ->  format(string(Name), "<all with ~w>", [Filter])
    ;   Name = "<whole run>"
    ).

% Fails if Options keep all samples.
filter_text(Options, Filter) :-
    findall(Text,
            ( member(Option, Options),
              ( is_selection(Option) ; Option = from(_) ; Option = to(_) ),
              option_text(Option, Text)
            ),
            [First|More]),
    atomic_list_concat([First|More], ' ', Filter).

% A single run shows nothing of how the machine's speed varies, and a shared one's can halve.
drift(_, Options, Drift), is_exact(Options) => Drift = exact.
drift(_, Options, Drift), memberchk(drift(Percent), Options) =>
    Whole is Percent / 100,
    Uneven is Whole / 3,
    Drift = Whole-Uneven.
drift([_, _|_]-[_, _|_], _, Drift) => Drift = 0.3-0.1.
drift(_, _, Drift) => Drift = 1.0-0.15.

side_profiles(Side, Profiles) :-
    ( is_list(Side) -> Profiles = Side ; Profiles = [Side] ).

side_logs(Side, Logs) :-
    side_profiles(Side, Profiles),
    maplist(profile_logs, Profiles, Lists),
    append(Lists, Logs).

profile_run(Quantity, Options, Profile, run(Tick, Parts)) :-
    profile_parts(Quantity, Options, Profile, Tick, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(Key-Part, ( member(Key-Group, Groups), group_part(Group, Part) ), Sums),
    list_to_assoc(Sums, Parts).

% The lambdas of one predicate share a key, and then the name has all their lines.
group_part([First|More], part(Fields, Amount, Self, Ticks)) :-
    foldl(add_part, More, First, part(Any, Amount, Self, Ticks)),
    findall(Line-Each,
            ( member(part(Each, _, _, _), [First|More]), Each \== none,
              _{name:Name, line:Line} :< Each, without_lines(Name, _)
            ),
            Pairs),
    (   sort(1, @<, Pairs, [_-Earliest, Second|Later])
    ->  pairs_keys([Second|Later], Lines),
        atomic_list_concat([Earliest.name|Lines], ' and ', Atom),
        atom_string(Atom, Joined),
        Fields = Earliest.put(name, Joined)
    ;   Fields = Any
    ).

profile_parts(inferences, _, Profile, Tick, Pairs) =>
    Tick = 0,
    profile_inferences(Profile, Count),
    Pairs = [whole-part(none, Count, Count, 0)].
profile_parts(calls, _, Profile, Tick, Pairs) =>
    Tick = 0,
    profile_counts(Profile, Counts),
    findall(Pair,
            ( member(Count, Counts), \+ is_clause_count(Count), get_dict(calls, Count, Calls),
              keyed_part(Count, Calls, Calls, 0, Pair)
            ),
            Pairs),
    (   Pairs == []
    ->  profile_logs(Profile, [Log|_]),
        throw(error(tickprof_no_counts(Log.file), _))
    ;   true
    ).
profile_parts(Quantity, Options, Profile, Tick, Pairs) =>
    ( is_exact(Options) -> Tick = 0 ; amount_per_tick(Profile, Tick) ),
    option(hide(Hide), Options, libraries),
    profile_rows(Profile, [hide(Hide), top(inf)|Options], Rows),
    findall(Pair,
            ( member(Row, Rows), get_dict(Quantity, Row, Amount), Amount > 0,
              _{self:Self, ticks:Ticks} :< Row,
              keyed_part(Row, Amount, Self, Ticks, Pair)
            ),
            Pairs).

%!  compared_name(+Name:string, -Key:string) is det.
%
%   Rows whose names have the same Key are the same code in two versions. The name of a lambda
%   ends in its line, which a comment above it changes. Prolog forgets that a predicate is a
%   grammar rule when it reloads the file.

compared_name(Name, Key) :-
    (   without_lines(Name, Start)
    ->  Key = Start
    ;   sub_string(Name, Before, _, After, "//"),
        sub_string(Name, _, After, 0, Digits),
        split_string(Digits, "", "0123456789", [""]),
        number_string(Written, Digits)
    ->  sub_string(Name, 0, Before, _, Start),
        Arity is Written + 2,
        format(string(Key), "~s/~d", [Start, Arity])
    ;   Key = Name
    ).

without_lines(Name, Start) :-
    sub_string(Name, Before, _, After, " line "),
    sub_string(Name, _, After, 0, Rest),
    split_string(Rest, " ", "0123456789>", Words),
    forall(member(Word, Words), memberchk(Word, ["", "and"])),
    !,
    sub_string(Name, 0, Before, _, Start).

keyed_part(Row, Amount, Self, Ticks, Key-part(Fields, Amount, Self, Ticks)) :-
    compared_name(Row.name, Key),
    findall(Name-Value,
            ( member(Name, [name, kind, predicate, file, line]), get_dict(Name, Row, Value) ),
            Pairs),
    dict_pairs(Fields, row, Pairs).

add_part(part(_, Amount1, Self1, Ticks1), part(Fields, Amount0, Self0, Ticks0),
         part(Fields, Amount, Self, Ticks)) :-
    Amount is Amount0 + Amount1,
    Self is Self0 + Self1,
    Ticks is Ticks0 + Ticks1.

run_part(run(_, Parts), Key, Part) :-
    (   get_assoc(Key, Parts, Found)
    ->  Part = Found
    ;   Part = part(none, 0, 0, 0)
    ).

whole_value(run(Tick, Parts), Value) :-
    findall(part(none, Self, Self, Ticks), gen_assoc(_, Parts, part(_, _, Self, Ticks)), Selves),
    foldl(add_part, Selves, part(none, 0, 0, 0), Sum),
    part_value(Tick, Sum, none, Value).

% Ticks are Poisson counts, and a row with none might just have missed one. What its samples weigh
% beyond their number may be a single one's, so that counts as noise too.
part_value(Tick, part(_, Amount, Self, Ticks), Speed, value(Amount, Variance, Speed)) :-
    (   Tick =:= 0
    ->  Variance = 0
    ;   Variance is max(Amount, Tick) * Tick + (max(0, Self - Ticks * Tick) / 3)**2
    ).

% The rows by which a run's speed is judged, as Key-Usual: those with a twentieth of the whole.
baselines(Runs, Wholes, Baselines) :-
    values_mean(Wholes, Whole),
    Runs = [run(Tick, Parts)|_],
    findall(Key-Usual,
            ( Tick > 0,
              gen_assoc(Key, Parts, _),
              findall(value(Self, 0, none),
                      ( member(Run, Runs), run_part(Run, Key, part(_, _, Self, _)) ),
                      Selves),
              values_mean(Selves, Usual),
              Usual > 0, Usual >= Whole / 20
            ),
            Baselines).

% The median of the other rows, so that a real change in one of them is not taken for the machine's.
run_speed(Run, Baselines, Key, Speed) :-
    Run = run(Tick, _),
    findall(Factor-Usual,
            ( member(Other-Usual, Baselines), Other \== Key,
              run_part(Run, Other, part(_, _, Self, _)),
              Factor is Self / Usual
            ),
            Pairs),
    msort(Pairs, Sorted),
    (   median(Sorted, Factor),
        Factor > 0
    ->  foldl(add_usual, Sorted, 0, All),
        Doubt is 1.5 * Factor * Tick / All,
        Speed = speed(Factor, Doubt)
    ;   Speed = none
    ).

median([Factor-_], Median) => Median = Factor.
median([Low-_, High-_], Median) => Median is (Low + High) / 2.
median([_|Pairs], Median) => once(append(Middle, [_], Pairs)), median(Middle, Median).
median([], _) => fail.

add_usual(_-Usual, Sum0, Sum) :-
    Sum is Sum0 + Usual.

key_row(OldRuns-NewRuns, Baselines, Bounds, Key-Fields, Row) :-
    maplist(maplist(run_value(Baselines, Key)), [OldRuns, NewRuns], [Old, New]),
    compared(Fields, Old, New, Bounds, Row).

run_value(Baselines, Key, Run, Value) :-
    Run = run(Tick, _),
    run_part(Run, Key, Part),
    run_speed(Run, Baselines, Key, Speed),
    part_value(Tick, Part, Speed, Value).

compared(Fields, OldValues, NewValues, Deviations-Drift, Row) :-
    maplist(values_mean, [OldValues, NewValues], [Old, New]),
    change_noise(OldValues, NewValues, Deviations, Drift, Machine, Noise),
    Change is New - Old - Machine,
    verdict(Drift, Change, Noise, Verdict),
    Measured = Fields.put(_{old:Old, new:New, machine:Machine, change:Change, noise:Noise,
                             verdict:Verdict}),
    (   Old > 0
    ->  Percent is 100 * Change / Old,
        Row = Measured.put(percent, Percent)
    ;   Row = Measured
    ).

verdict(exact, Change, _, Verdict), Change =:= 0 => Verdict = same.
verdict(_, Change, Noise, Verdict), abs(Change) =< Noise => Verdict = noise.
verdict(_, Change, _, Verdict), Change > 0 => Verdict = slower.
verdict(_, _, _, Verdict) => Verdict = faster.

rank(Row, Explained-Size) :-
    ( is_change(Row) -> Explained = 0 ; Explained = 1 ),
    Size is -abs(Row.change).

%!  diff_measure(+Profile, +Options:list, -Measure:dict) is det.
%
%   Measure has the `name`, `symbol` and `decimals` of what is compared.

diff_measure(Profile, Options, Measure) :-
    option_value(compare(Quantity), Options),
    (   compared_count(Options, Quantity)
    ->  atom_string(Quantity, Name),
        ( Quantity == calls -> Symbol = calls ; Symbol = count ),
        Measure = measure{name:Name, symbol:Symbol, decimals:0}
    ;   profile_measure(Profile, Own),
        ( option_value(measure(cpu), Options) -> Measured = 'cpu time' ; Measured = Own.name ),
        format(string(Name), "~w ~w", [Quantity, Measured]),
        Measure = Own.put(name, Name)
    ).

%!  is_change(+Row:dict) is semidet.

is_change(Row) :-
    memberchk(Row.verdict, [slower, faster]).

%!  is_regression(+Limit:number, +Row:dict) is semidet.
%
%   Row is slower by over Limit per cent. A new predicate may be a renamed one, so
%   it counts only in the whole run. The profiler's own time is no change to the program.

is_regression(Limit, Row) :-
    _{verdict:slower, percent:Percent} :< Row,
    \+ get_dict(kind, Row, profiler),
    Percent > Limit.

%!  diff_cautions(+Old, +New, +Options:list, -Texts:list(string)) is det.
%
%   The ways in which the comparison may not be the one that was meant.

diff_cautions(Old, New, Options, Texts) :-
    findall(Text,
            ( caution(Old, New, Options, Format, Arguments), format(string(Text), Format, Arguments) ),
            Texts).

caution(Old, New, _, "the ~w side mixes versions: ~q has different texts in ~q and ~q.",
        [Name, Path, Log1, Log2]) :-
    member(Name-Side, [old-Old, new-New]),
    Side = [_, _|_],                    % one profile has warned of its own logs
    side_logs(Side, Logs),
    text_conflicts(Logs, [different_texts(Path, Log1, Log2)|_]).
caution(Old, New, _, "the logs differ in their ~w: ~w against ~w.", [What, Before, After]) :-
    maplist(side_logs, [Old, New], [OldLogs, NewLogs]),
    trait(What, OldLogs, Before),
    trait(What, NewLogs, After),
    \+ ( What == 'number of runs', is_list(Old) ),
    Before \== After.
caution(_, _, Options, "counts are those of whole runs, so ~w has no effect.", [Filter]) :-
    is_exact(Options),
    filter_text(Options, Filter).

trait('Prolog version', Logs, Text) :-
    values(prolog_version, Logs, Numbers),
    maplist(version_text, Numbers, Versions),
    atomic_list_concat(Versions, ' and ', Text).
trait(flags, Logs, Text) :-
    values(flags, Logs, Sets),
    maplist(term_to_atom, Sets, Texts),
    atomic_list_concat(Texts, ' and ', Text).
trait('number of runs', Logs, Count) :-
    values(start_time, Logs, Starts),
    length(Starts, Count).

values(Key, Logs, Values) :-
    maplist(get_dict(Key), Logs, All),
    sort(All, Values).
