:- module(test_estimate, []).
:- use_module(library(plunit)).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(debug), [assertion/1]).
:- use_module(estimate, [ratio_estimate/2]).

:- begin_tests(estimate).

test(outliers_do_not_move_the_ratio) :-
    ratio_estimate([[1.1, 9.0, 1.1, 1.1, 0.2, 1.1]], ratio(Value, _)),
    assertion(abs(Value-1.1) < 1e-9).

test(groups_weigh_the_same_whatever_their_size) :-
    ratio_estimate([[2, 2, 2], [8]], ratio(Value, _)),
    assertion(abs(Value-4) < 1e-9).

test(a_small_group_gives_no_interval, Interval == none) :-
    ratio_estimate([[1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5]], ratio(_, Interval)).

% The logarithms are evenly spread with a winsorized deviation of 0.0425, so theory
% gives the trimmed mean a standard error of 0.0425 / (0.6 * sqrt(51)) = 0.0099.
test(the_interval_spans_two_standard_errors_each_way) :-
    aggregate_all(bag(Ratio), ( between(-25, 25, Step), Ratio is exp(Step*0.0036) ), Ratios),
    ratio_estimate([Ratios], ratio(_, Low-High)),
    assertion(abs(log(High) - 1.96*0.0099) < 0.003),
    assertion(abs(log(Low) + 1.96*0.0099) < 0.003).

:- end_tests(estimate).
