:- module(bench_estimate,
          [ ratio_estimate/2            % +Groups, -Estimate
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, nth1/3, sum_list/2]).

/** <module> A ratio and its 95% interval, from noisy measurements

A busy machine now and then doubles one run's time. So a group of ratios is summed
up by the mean of its logarithms without the lowest and the highest fifth, and the
interval comes from a percentile bootstrap, which assumes no distribution.
*/

%!  ratio_estimate(+Groups:list(list(number)), -Estimate) is det.
%
%   Estimate is the geometric mean over the groups of each group's typical ratio:
%   ratio(Value, Low-High), or ratio(Value, none) if a group is too small for an interval.

ratio_estimate(Groups, ratio(Value, Interval)) :-
    maplist(maplist(logarithm), Groups, LogGroups),
    central_ratio(LogGroups, Value),
    (   maplist(is_large_enough, LogGroups)
    ->  bootstrap_interval(LogGroups, Interval)
    ;   Interval = none
    ).

% Below six values, even their whole range holds the median less than 95% of the time.
is_large_enough(Group) :-
    length(Group, Length),
    Length >= 6.

logarithm(Ratio, Log) :-
    Log is log(Ratio).

central_ratio(LogGroups, Ratio) :-
    maplist(trimmed_mean, LogGroups, Means),
    mean(Means, Mean),
    Ratio is exp(Mean).

trimmed_mean(Values, Mean) :-
    msort(Values, Sorted),
    length(Sorted, Length),
    Dropped is Length // 5,
    Kept is Length - 2*Dropped,
    length(Lowest, Dropped),
    length(Middle, Kept),
    append(Lowest, Rest, Sorted),
    append(Middle, _, Rest),
    mean(Middle, Mean).

mean(Values, Mean) :-
    sum_list(Values, Sum),
    length(Values, Length),
    Mean is Sum/Length.

bootstrap_interval(LogGroups, Low-High) :-
    set_random(seed(1)),                % the same measurements give the same interval
    findall(Ratio,
            ( between(1, 2000, _),
              maplist(resample, LogGroups, Resampled),
              central_ratio(Resampled, Ratio)
            ),
            Ratios),
    msort(Ratios, Sorted),
    nth1(50, Sorted, Low),
    nth1(1951, Sorted, High).

resample(Values, Drawn) :-
    Urn =.. [urn|Values],
    length(Values, Size),
    length(Drawn, Size),
    maplist(draw(Urn, Size), Drawn).

draw(Urn, Size, Value) :-
    Index is 1 + random(Size),
    arg(Index, Urn, Value).
