:- module(tickprof_passing,
          [ passes_goals/2              % ?Indicator, ?Modes
          ]).

/** <module> The meta-predicates whose goal arguments are rewritten with the clause
*/

%!  passes_goals(?Indicator:compound, ?Modes:list(atom)) is nondet.
%
%   An argument is `data`, a `goal`, a goal that is `undone` after each answer, or one that
%   is undone and may be `quantified` with ^/2.

passes_goals(forall/2, [undone, undone]).
passes_goals(findall/3, [data, undone, data]).
passes_goals(findall/4, [data, undone, data, data]).
passes_goals(aggregate_all/3, [data, undone, data]).
passes_goals(bagof/3, [data, quantified, data]).
passes_goals(setof/3, [data, quantified, data]).
passes_goals(not/1, [undone]).
passes_goals(once/1, [goal]).
passes_goals(ignore/1, [goal]).
passes_goals(catch/3, [goal, data, goal]).
