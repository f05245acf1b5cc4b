:- module(invariants,
          [ must_be_consistent/1        % +Profile
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../../prolog/tickprof').

/** <module> What holds of every profile
*/

%!  must_be_consistent(+Source) is det.
%
%   Throws unless the rows of each flat view agree with the summary. Source is
%   whatever prof_load/2 takes.

must_be_consistent(Source) :-
    prof_load(Source, Profile),
    prof_summary(Profile, Summary),
    (   member(Unit, [predicate, clause, line, instruction, module, file, thread, depth]),
        prof_rows(Profile, [by(Unit)], Rows),
        violation(Summary, Rows, Violation)
    ->  throw(error(format("By ~w, ~p in ~p", [Unit, Violation, Summary]), _))
    ;   true
    ).

violation(Summary, Rows, self_times_add_up_to(Seconds)) :-
    key_sum(self, Rows, Seconds),
    abs(Seconds - Summary.seconds) > 1.0e-6.
violation(Summary, Rows, ticks_add_up_to(Ticks)) :-
    key_sum(ticks, Rows, Ticks),
    Ticks =\= Summary.ticks.
violation(Summary, Rows, total_above_the_whole(Row)) :-
    member(Row, Rows),
    Row.total > Summary.seconds + 1.0e-6.
violation(_, Rows, self_above_total(Row)) :-
    member(Row, Rows),
    Row.self > Row.total + 1.0e-6.
violation(Summary, _, more_ticks_explained_than_taken) :-
    Summary.accounted + Summary.lost > Summary.ticks.

key_sum(Key, Rows, Sum) :-
    aggregate_all(sum(Value), ( member(Row, Rows), get_dict(Key, Row, Value) ), Sum).
