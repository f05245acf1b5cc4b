:- module(tickprof_samples,
          [ new_samples/9,              % +Thread, +Moment, +State, +Depth, +Activity, +Ticks,
                                        % +Weight, +Labels, -Samples
            samples_thread/2,           % +Samples, -Thread
            samples_moment/2,           % +Samples, -Moment
            samples_state/2,            % +Samples, -State
            samples_depth/2,            % +Samples, -Depth
            samples_activity/2,         % +Samples, -Activity
            samples_weight/2,           % +Samples, -Weight
            samples_labels/2,           % +Samples, -Labels
            samples_phase_sum/4,        % +Samples, -Phase, -Ticks, -Weight
            samples_in_body/2,          % +Samples0, -Samples
            samples_sum/3               % +List, -Ticks, -Weight
          ]).

:- set_prolog_flag(optimise, true).

/** <module> A group of samples that differ in nothing that a view can show

  - thread: its name, or [] for lost ticks
  - moment: in a timeline, the microseconds from the run's start to their slice; else `none`
  - state: `running`, `waiting`, or the marker that they are under, such as `gc`
  - depth: how deep the program's stack was, or 0
  - activity: as in a frame
  - ticks, weight: their sums
  - labels: sorted Key-Value pairs, as in profile/labels.pl
*/

%!  new_samples(+Thread, +Moment, +State:atom, +Depth:nonneg, +Activity:pair, +Ticks:nonneg,
%!              +Weight:nonneg, +Labels:list(pair), -Samples) is det.

new_samples(Thread, Moment, State, Depth, Activity, Ticks, Weight, Labels,
            samples(Thread, Moment, State, Depth, Activity, Ticks, Weight, Labels)).

%!  samples_thread(+Samples, -Thread) is det.
%!  samples_moment(+Samples, -Moment) is det.
%!  samples_state(+Samples, -State) is det.
%!  samples_depth(+Samples, -Depth) is det.
%!  samples_activity(+Samples, -Activity) is det.
%!  samples_weight(+Samples, -Weight) is det.
%!  samples_labels(+Samples, -Labels) is det.

samples_thread(samples(Thread, _, _, _, _, _, _, _), Thread).
samples_moment(samples(_, Moment, _, _, _, _, _, _), Moment).
samples_state(samples(_, _, State, _, _, _, _, _), State).
samples_depth(samples(_, _, _, Depth, _, _, _, _), Depth).
samples_activity(samples(_, _, _, _, Activity, _, _, _), Activity).
samples_weight(samples(_, _, _, _, _, _, Weight, _), Weight).
samples_labels(samples(_, _, _, _, _, _, _, Labels), Labels).

%!  samples_phase_sum(+Samples, -Phase:atom, -Ticks:nonneg, -Weight:nonneg) is det.

samples_phase_sum(samples(_, _, _, _, Phase-_, Ticks, Weight, _), Phase, Ticks, Weight).

%!  samples_in_body(+Samples0, -Samples) is det.
%
%   Samples are Samples0 in the phase `body`, as a caller sees those of its callee.

samples_in_body(samples(Thread, Moment, State, Depth, _-Instruction, Ticks, Weight, Labels),
                samples(Thread, Moment, State, Depth, body-Instruction, Ticks, Weight, Labels)).

%!  samples_sum(+List:list, -Ticks:nonneg, -Weight:nonneg) is det.

samples_sum(List, Ticks, Weight) :-
    samples_sum(List, 0, Ticks, 0, Weight).

samples_sum([], Ticks, Ticks, Weight, Weight).
samples_sum([samples(_, _, _, _, _, MoreTicks, MoreWeight, _)|List], Ticks0, Ticks,
            Weight0, Weight) :-
    Ticks1 is Ticks0 + MoreTicks,
    Weight1 is Weight0 + MoreWeight,
    samples_sum(List, Ticks1, Ticks, Weight1, Weight).
