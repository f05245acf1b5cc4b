:- module(bench_report,
          [ print_mode/3                % +Programs, +Pairs, +Mode
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(estimate, [ratio_estimate/2]).

/** <module> The benchmark's tables
*/

%!  print_mode(+Programs:list(atom), +Pairs:list(dict), +Mode:atom) is det.
%
%   Print the ratios of Mode to plain runs, with a row for each program and one for their
%   geometric mean. A mode that writes logs gets three more columns.

print_mode(Programs, Pairs, Mode) :-
    include(has(mode, Mode), Pairs, ModePairs),
    maplist(program_pairs(ModePairs), Programs, Groups),
    format("~n~w / plain~n~t~18|~w~t~43|~w", [Mode, 'elapsed [95%]', 'process CPU [95%]']),
    (   log_total([ModePairs], bytes, Bytes),
        Bytes > 0
    ->  format("~t~66|~t~w~8+~t~w~9+~t~w~14+~n", ['ticks/s', unknown, 'bytes/sample'])
    ;   nl
    ),
    maplist(print_program_row, Programs, Groups),
    print_row('geometric mean', Groups).

program_pairs(Pairs, Program, Group) :-
    include(has(program, Program), Pairs, Group).

has(Key, Value, Pair) :-
    get_dict(Key, Pair, Value).

print_program_row(Program, Group) :-
    print_row(Program, [Group]).

print_row(Label, Groups) :-
    ratio_text(Groups, elapsed, Elapsed),
    ratio_text(Groups, cpu, CPU),
    format("~w~t~18|~s~t~43|~s", [Label, Elapsed, CPU]),
    print_log_columns(Groups),
    nl,
    flush_output.

ratio_text(Groups, Clock, Text) :-
    maplist(maplist(pair_ratio(Clock)), Groups, Ratios),
    ratio_estimate(Ratios, ratio(Value, Interval)),
    (   Interval = Low-High
    ->  format(string(Text), "~3f [~3f, ~3f]", [Value, Low, High])
    ;   format(string(Text), "~3f [too few rounds]", [Value])
    ).

pair_ratio(Clock, Pair, Ratio) :-
    Ratio is Pair.run.Clock / Pair.plain.Clock.

% In the last row these are pooled over the programs: a geometric mean cannot take a zero.
print_log_columns(Groups) :-
    maplist(log_total(Groups), [ticks, unknown, bytes, cpu], [Ticks, Unknown, Bytes, CPU]),
    (   Ticks > 0
    ->  Rate is Ticks/CPU,
        Percent is 100*Unknown/Ticks,
        BytesPerSample is Bytes/Ticks,
        format("~t~66|~t~0f~8+~t~2f%~9+~t~1f~14+", [Rate, Percent, BytesPerSample])
    ;   Bytes > 0
    ->  format("~t~66|~t0~8+")
    ;   true
    ).

log_total(Groups, Key, Total) :-
    aggregate_all(sum(Value),
                  ( member(Group, Groups),
                    member(Pair, Group),
                    get_dict(run, Pair, Run),
                    get_dict(Key, Run, Value)
                  ),
                  Total).
