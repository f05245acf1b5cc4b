:- module(tickprof_diff,
          [ diff_rows/4,                % +Old, +New, +Options, -Rows
            diff_cautions/3,            % +Old, +New, -Texts
            is_regression/2             % +Limit, +Row
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(option), [option/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3, pairs_values/2]).
:- use_module('../base/option_table', [option_value/2]).
:- use_module('../base/messages', [version_text/2]).
:- use_module('../profile/measure', [amount_per_tick/2]).
:- use_module('../profile/profile', [must_share_clock/1, profile_logs/2]).
:- use_module(views, [profile_rows/3]).

/** <module> What became slower or faster between two profiles

A row's noise has two parts. Its ticks are taken as Poisson counts, with a bound
that grows with the number of rows, so that chance marks a row in about one
comparison of a hundred, at most. The other part is the machine's drift between
runs, which no single log can show.
*/

%!  diff_rows(+Old, +New, +Options:list, -Rows:list(dict)) is det.
%
%   The first row is the whole run's. The others are of the self amounts of predicates:
%   those beyond the noise first, and larger changes before smaller ones. Each has
%   `old`, `new`, `change` and `noise` in the measure's unit, a `verdict` (`slower`,
%   `faster` or `noise`), and `percent` unless `old` is 0.

diff_rows(Old, New, Options, [Whole|Rows]) :-
    maplist(profile_logs, [Old, New], [[OldLog|_], [NewLog|_]]),
    must_share_clock([OldLog, NewLog]),
    option(hide(Hide), Options, libraries),
    option_value(drift(Drift), Options),
    Every = [hide(Hide), top(inf)|Options],
    named_sides(Old, old, Every, OldSides),
    named_sides(New, new, Every, NewSides),
    append(NewSides, OldSides, Sides),
    keysort(Sides, Sorted),
    group_pairs_by_key(Sorted, Groups),
    length(Groups, Count),
    Deviations is sqrt(2 * log(100 * (Count + 1))),
    maplist(amount_per_tick, [Old, New], [OldTick, NewTick]),
    Scale = scale(OldTick, NewTick, Deviations, Drift),
    pairs_values(Sides, All),
    compared(Scale, row{name:"<whole run>", kind:whole}, All, Whole),
    maplist(group_row(Scale), Groups, Unsorted),
    map_list_to_pairs(rank, Unsorted, Ranked),
    keysort(Ranked, Ordered),
    pairs_values(Ordered, Rows).

named_sides(Profile, Side, Options, Sides) :-
    profile_rows(Profile, Options, Rows),
    findall(Name-(Side-Row),
            ( member(Row, Rows), _{name:Name, self:Self} :< Row, Self > 0 ),
            Sides).

group_row(Scale, _-Sides, Row) :-
    Sides = [_-First|_],
    findall(Key-Value,
            ( member(Key, [name, kind, predicate, file, line]), get_dict(Key, First, Value) ),
            Pairs),
    dict_pairs(Caption, row, Pairs),
    compared(Scale, Caption, Sides, Row).

compared(scale(OldTick, NewTick, Deviations, Drift), Caption, Sides, Row) :-
    foldl(add_side(old), Sides, 0.0-0, Old-OldTicks),
    foldl(add_side(new), Sides, 0.0-0, New-NewTicks),
    variance(Old, OldTicks, OldTick, OldVariance),
    variance(New, NewTicks, NewTick, NewVariance),
    Noise is sqrt(Deviations**2 * (OldVariance + NewVariance) + (Old * Drift / 100)**2),
    Change is New - Old,
    verdict(Change, Noise, Verdict),
    Measured = Caption.put(_{old:Old, new:New, change:Change, noise:Noise, verdict:Verdict}),
    (   Old > 0
    ->  Percent is 100 * Change / Old,
        Row = Measured.put(percent, Percent)
    ;   Row = Measured
    ).

add_side(Wanted, Side-Row, Amount0-Ticks0, Amount-Ticks) :-
    (   Side == Wanted
    ->  Amount is Amount0 + Row.self,
        Ticks is Ticks0 + Row.ticks
    ;   Amount = Amount0, Ticks = Ticks0
    ).

% A row with no tick might just have missed one.
variance(Amount, Ticks, Tick, Variance) :-
    Variance is max(Amount**2 / max(1, Ticks), Tick**2).

verdict(Change, Noise, Verdict), abs(Change) =< Noise => Verdict = noise.
verdict(Change, _, Verdict), Change > 0 => Verdict = slower.
verdict(_, _, Verdict) => Verdict = faster.

rank(Row, Explained-Size) :-
    ( get_dict(verdict, Row, noise) -> Explained = 1 ; Explained = 0 ),
    Size is -abs(Row.change).

%!  is_regression(+Limit:number, +Row:dict) is semidet.
%
%   Row is slower by over Limit per cent. A new predicate may be a renamed one, so
%   it counts only in the whole run. The profiler's own time is no change to the program.

is_regression(Limit, Row) :-
    _{verdict:slower, percent:Percent} :< Row,
    \+ get_dict(kind, Row, profiler),
    Percent > Limit.

%!  diff_cautions(+Old, +New, -Texts:list(string)) is det.
%
%   The ways in which the runs differ, other than in their code.

diff_cautions(Old, New, Texts) :-
    maplist(profile_logs, [Old, New], [OldLogs, NewLogs]),
    findall(Text,
            ( trait(What, OldLogs, Before),
              trait(What, NewLogs, After),
              Before \== After,
              format(string(Text), "the logs differ in their ~w: ~w against ~w.",
                     [What, Before, After])
            ),
            Texts).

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
