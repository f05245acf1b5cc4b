:- module(tickprof_tables,
          [ keeping_tables/1            % :Reload
          ]).
:- use_module('../base/private', [internal_goal/2]).

/** <module> Keep predicates tabled when their file is reloaded

SWI-Prolog 9.0 drops the wrappers of tabled predicates at the end of a reload, and
then left recursion never ends. So the goals that made them are run once more.
*/

:- meta_predicate keeping_tables(0).

%!  keeping_tables(:Reload) is semidet.

:- if(current_prolog_flag(version_data, swi(9, 0, _, _))).

:- use_module(library(prolog_wrap), [wrap_predicate/4]).

:- thread_local watching/0, wrapping/1.

keeping_tables(Reload) :-
    forall(internal_goal(wrap_tabled, Wrap), watch(Wrap)),
    setup_call_cleanup(assertz(watching, Reference), once(Reload), erase(Reference)),
    findall(Goal, retract(wrapping(Goal)), Goals),
    wrap_again(Goals).

watch(Goal) :-
    wrap_predicate(Goal, tickprof, Original, ( tickprof_tables:note(Goal), Original )).

:- public note/1.

note(Goal) :-
    (   watching
    ->  assertz(wrapping(Goal))
    ;   true
    ).

wrap_again([]).
wrap_again([Goal|Goals]) :-
    call(Goal),
    wrap_again(Goals).

:- else.

keeping_tables(Reload) :-
    once(Reload).

:- endif.
