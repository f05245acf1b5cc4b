:- module(test_declarations, []).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit)).
:- use_module(library(predicate_options), [check_predicate_option/3, current_predicate_option/3]).
:- use_module('../../prolog/tickprof').
:- use_module('../../prolog/tickprof/base/option_table').
:- use_module('../../prolog/tickprof/base/option_types', [type_property/3]).
:- use_module('../../prolog/tickprof/base/view_table').
:- use_module('../../prolog/tickprof/cli/verbs').
:- use_module('../../prolog/tickprof/report/columns').

/** <module> The tables of views, verbs and options, and the columns of reports
*/

:- begin_tests(declarations).

test(a_view_is_complete, forall(view_property(View, _, _:_))) :-
    forall(member(Key, [rows, printer, unit, basis]), assertion(view_property(View, Key, _))),
    view_property(View, defaults, Defaults),
    forall(member(Option, [hide(_), top(_)]), assertion(memberchk(Option, Defaults))).

test(a_verb_names_declared_flags, forall(( verb(_, _, _, Flags), member(Flag, Flags) ))) :-
    once(( option_flag(Flag, _, _) ; option_flag(_, Flag, _) )).

test(a_flag_has_a_declared_type, forall(option_flag(_, _, Type))) :-
    type_property(Type, check, _).

test(help_has_the_values_and_the_default,
     forall(member(Name-Expected, [time-"cpu, user or wall (cpu)", sample_rate-"1 to 10000 (250)"]))) :-
    once(verb_flag(run, Name, _, _, Help)),
    assertion(Help == Expected).

test(only_the_first_of_an_option_counts, fail) :-
    option_value(time(cpu), [time(wall), time(cpu)]).

test(every_option_is_a_predicate_option, forall(option_type(Name, Kind, _))) :-
    functor(Option, Name, 1),
    ( Kind == comparison -> Taker = prof_diff/3, Argument = 3 ; Taker = tickprof/2, Argument = 2 ),
    once(current_predicate_option(tickprof:Taker, Argument, Option)).

test(a_right_value_passes,
     forall(member(Option, [view(tree), from(0), to(1.5), threshold(5), focus(a/1), top(3)]))) :-
    once(check_predicate_option(tickprof:prof_rows/3, 2, Option)).

test(a_wrong_value_is_found, error(_)) :-
    check_predicate_option(tickprof:prof_rows/3, 2, view(chairs)).

test(amounts_follow_the_measure, Lines == ["  self B  each B  share  ", "    2048     512   25.0  "]) :-
    Row = row{self:2048, calls:4},
    columns_layout([ column("self", amount(self), 8), column("each", per_call(self), 8),
                     column("share", share(self), fit(0, 2))
                   ], scale{measure:measure{symbol:'B', decimals:0}, whole:8192}, [Row], Titles, Layout),
    row_figures(Layout, Row, Figures),
    Lines = [Titles, Figures].

:- end_tests(declarations).
