:- module(tickprof_noise,
          [ change_noise/5,             % +Old, +New, +Deviations, +Drift, -Noise
            values_mean/2               % +Values, -Mean
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).

/** <module> How large a change must be to be believed

A side is a list with a value for each of its runs: value(Amount, Variance, Speed). Variance is that
of sampling. Speed is `none`, or speed(Factor, Variance) if the run's other rows took Factor times as
long as usual.

A machine's speed drifts far more than sampling errs, but it moves all rows alike. So a change is
believed if it exceeds the drift, or if it stands out against the other rows.
*/

%!  change_noise(+Old:list, +New:list, +Deviations:number, +Drift:number, -Noise:number) is det.
%
%   Noise bounds a change in the direction in which the mean has moved. Chance exceeds Deviations
%   standard errors rarely enough. Drift is the fraction by which the machine's speed may differ.

change_noise(Old, New, Deviations, Drift, Noise) :-
    maplist(values_mean, [Old, New], [Before, After]),
    chance(Old, New, Deviations, Sampling, Chance),
    Alone is sqrt(Chance**2 + (Drift * Before)**2),
    (   maplist(maplist(at_usual_speed), [Old, New], [EvenOld, EvenNew])
    ->  maplist(values_mean, [EvenOld, EvenNew], [EvenBefore, EvenAfter]),
        chance(EvenOld, EvenNew, Deviations, _, EvenChance),
        Machine is (After - Before) - (EvenAfter - EvenBefore),
        % Not all code gains or loses equally as the machine's load changes.
        Against is sqrt(EvenChance**2 + (Drift * Before / 3)**2) + sign(After - Before) * Machine,
        Noise is min(Alone, max(Sampling, Against))
    ;   Noise = Alone
    ).

at_usual_speed(value(Amount, Variance, speed(Factor, Doubt)), value(Even, EvenVariance, none)) :-
    Even is Amount / Factor,
    EvenVariance is (Variance + Even**2 * Doubt) / Factor**2.

% Sampling is known from the ticks. What the runs differ by beyond it is known only from those few
% runs, so it gets Student's wider bound.
chance(Old, New, Deviations, Sampling, Chance) :-
    maplist(mean_variances, [Old, New], [Known1-Extra1-Free1, Known2-Extra2-Free2]),
    Sampling is Deviations * sqrt(Known1 + Known2),
    Freedom is Free1 + Free2,
    (   Freedom > 0
    ->  Widened is Freedom * (exp(Deviations**2 / Freedom) - 1),
        Chance is sqrt(Sampling**2 + Widened * (Extra1 + Extra2))
    ;   Chance = Sampling
    ).

mean_variances(Values, Known-Extra-Freedom) :-
    length(Values, Runs),
    Freedom is Runs - 1,
    values_mean(Values, Mean),
    foldl(add_squares(Mean), Values, 0-0, Squares-Variances),
    Known is Variances / Runs**2,
    Extra is max(0, Squares / max(1, Freedom) / Runs - Known).

add_squares(Mean, value(Amount, Variance, _), Squares0-Variances0, Squares-Variances) :-
    Squares is Squares0 + (Amount - Mean)**2,
    Variances is Variances0 + Variance.

%!  values_mean(+Values:list, -Mean:float) is det.

values_mean(Values, Mean) :-
    foldl(add_amount, Values, 0.0, Sum),
    length(Values, Runs),
    Mean is Sum / Runs.

add_amount(value(Amount, _, _), Sum0, Sum) :-
    Sum is Sum0 + Amount.
