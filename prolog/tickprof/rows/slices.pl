:- module(tickprof_slices,
          [ slice_rows/2,               % +Source, -Rows
            dice_rows/3,                % +Passing, +Failing, -Rows
            add_run/4,                  % +Outcome, +Log, +Spectrum0, -Spectrum
            spectrum_dice/2             % +Spectrum, -Rows
          ]).
:- use_module(library(apply), [convlist/3, foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [append/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3, pairs_values/2]).
:- use_module('../profile/counts',
              [ add_count/3, count_position/2, is_clause_count/1, log_counts/2, summed_counts/2,
                with_text_numbers/2
              ]).
:- use_module('../profile/profile', [source_logs/3]).
:- use_module('../profile/replays', [freeing_replays/1]).
:- use_module('../profile/texts', [warn_of_conflicts/1]).
:- use_module(goal_slices, [goal_pairs/2, with_placed_goals/2]).

/** <module> Which runs reached which clauses

A spectrum is an ordered list of Position-reached(Count, Passing, Failing), where the
last two are numbers of runs. It starts as [] and takes one run at a time, so that
a long suite needs no more memory than a short one.
*/

%!  slice_rows(+Source, -Rows:list(dict)) is det.
%
%   See prof_slice/2.

slice_rows(Source, Rows) :-
    freeing_replays(( source_logs(Source, [], Logs),
                      warn_of_conflicts(Logs),
                      foldl(add_run(passing), Logs, [], Spectrum)
                    )),
    spectrum_rows(Spectrum, Clauses, Uncounted),
    maplist(without_outcomes, Clauses, Plain),
    append(Plain, Uncounted, Rows).

without_outcomes(Row0, Row) :-
    foldl(without_key, [passing, failing, suspicion], Row0, Row).

without_key(Key, Row0, Row) :-
    del_dict(Key, Row0, _, Row).

%!  dice_rows(+Passing, +Failing, -Rows:list(dict)) is det.
%
%   See prof_dice/3.

dice_rows(Passing, Failing, Rows) :-
    freeing_replays(dice_spectrum(Passing, Failing, Spectrum)),
    spectrum_dice(Spectrum, Rows).

dice_spectrum(Passing, Failing, Spectrum) :-
    (   Passing == []
    ->  Passed = []
    ;   source_logs(Passing, Failing, Passed)
    ),
    source_logs(Failing, Passing, Failed),
    append(Passed, Failed, Logs),
    warn_of_conflicts(Logs),
    foldl(add_run(passing), Passed, [], Spectrum0),
    foldl(add_run(failing), Failed, Spectrum0, Spectrum).

%!  add_run(+Outcome:oneof([passing,failing]), +Log:dict, +Spectrum0:list, -Spectrum:list) is det.
%
%   A log without counts is an error: it would pass for a run that reached nothing.

add_run(Outcome, Log, Spectrum0, Spectrum) :-
    log_counts(Log, Counts),
    (   Counts == []
    ->  throw(error(tickprof_no_counts(Log.file), _))
    ;   true
    ),
    map_list_to_pairs(whole_position, Counts, Wholes),
    goal_pairs(Log, Goals),
    append(Wholes, Goals, Pairs),
    summed_counts(Pairs, Sums),
    convlist(run_entry(Outcome), Sums, Entries),
    append(Spectrum0, Entries, Both),
    keysort(Both, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(merged_entry, Groups, Spectrum).

% A clause comes before its goals.
whole_position(Count, Position-0) :-
    count_position(Count, Position).

run_entry(Outcome, Position-Count, Position-reached(Count, Passing, Failing)) :-
    once(( is_clause_count(Count) ; get_dict(uncounted, Count, _) )),
    Runs is sign(Count.get(calls, 0)),
    outcome_runs(Outcome, Runs, Passing, Failing).

outcome_runs(passing, Runs, Runs, 0).
outcome_runs(failing, Runs, 0, Runs).

merged_entry(Position-[Only], Entry) =>
    Entry = Position-Only.
merged_entry(Position-[reached(Count1, Passing1, Failing1), reached(Count2, Passing2, Failing2)],
             Entry) =>
    add_count(Count2, Count1, Count),
    Passing is Passing1 + Passing2,
    Failing is Failing1 + Failing2,
    Entry = Position-reached(Count, Passing, Failing).

%!  spectrum_dice(+Spectrum:list, -Rows:list(dict)) is det.

spectrum_dice(Spectrum, Rows) :-
    spectrum_rows(Spectrum, Clauses, Uncounted),
    map_list_to_pairs(rank, Clauses, Pairs),
    sort(1, @>=, Pairs, Sorted),
    pairs_values(Sorted, Ranked),
    append(Ranked, Uncounted, Rows).

% Of two equally suspect clauses, the one that explains more failures comes first.
rank(Row, rank(Row.suspicion, Row.failing, Reached)) :-
    Reached is sign(Row.runs).

spectrum_rows(Spectrum, Clauses, Uncounted) :-
    pairs_values(Spectrum, Entries),
    maplist(entry_row, Entries, All),
    with_placed_goals(All, Sourced),
    with_text_numbers(Sourced, Numbered),
    maplist(without_key(source), Numbered, Rows),
    partition(is_clause_count, Rows, Clauses, Uncounted).

entry_row(reached(Count, Passing, Failing), Row) :-
    (   is_clause_count(Count)
    ->  Runs is Passing + Failing,
        Suspicion is float(Failing) / max(1, Runs),
        Row = Count.put(_{runs:Runs, passing:Passing, failing:Failing, suspicion:Suspicion})
    ;   Row = Count
    ).
