:- module(tickprof_instrument,
          [ start_instrumenting/0
          ]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module('../base/private',
              [ internal_goal/2, is_compiling_to_memory/0, is_wrapped/1, known_predicate/1,
                predicate_attribute/3, run_first_after_load/2, source_module/1
              ]).
:- use_module('../base/foreign',
              [ '$tickprof_add_clause'/7, '$tickprof_add_predicate'/6, '$tickprof_call_by_entries'/1
              ]).
:- use_module('../base/probe', [must_know_vm/0]).
:- use_module(allocation, [can_meter/0, metered_goals/4]).
:- use_module(changes, [watch_changes/0, vulnerable_to/2]).
:- use_module(declarations, [declares/4, file_declarations/2, has_property/3]).
:- use_module(errors, [restore_names_in_errors/0]).
:- use_module(forwarders, [remember_inner/4, store_forwarders/0]).
:- use_module(goal_probes, [probed_goals/5]).
:- use_module(loaded,
              [ begin_load/1, counted_predicate/4, counting_level/1, level_number/2,
                remember_predicate/4
              ]).
:- use_module(reflection, [remember_rule/2, show_written_clauses/0]).
:- use_module(restore, [remove_clauses/1, restore_predicate/2]).
:- use_module(rewrite,
              [ clause_parts/3, commits_at_once/1, counting_clause/4, inner_head/4, is_catch_all/1,
                is_fact/1, only_unifies/1, parts_head/2, starts_with_own_call/1, stays_in_module/2,
                wrapper_clause/4
              ]).
:- use_module(wanted, [loading_level/2]).

/** <module> Instrument clauses as they are loaded

Clauses are caught where the loader stores them, after every expansion. A term
expansion could not be sure to come last.

A predicate's plan is plan(Unit, Form, Clauses, Committed): the form of its
clauses as for counting_clause/4, metered(Owner), probed(Owner) or `uncounted`; how many
it has so far; and whether all of those commit at once.
*/

:- dynamic
    started/0,
    plan/5,                             % Name, Arity, Module, Owner, Plan
    declarations/2,                     % Owner, Declarations
    refused/1.                          % Owner
:- volatile started/0.

%!  start_instrumenting is det.

start_instrumenting :-
    (   started
    ->  true
    ;   with_mutex(tickprof_instrument, start)
    ).

start :-
    started,
    !.
start :-
    assertz(started),
    must_know_vm,
    restore_names_in_errors,
    watch_changes,
    show_written_clauses,
    asserta((system:term_expansion((:- Directive), _) :-
                 tickprof_instrument:note_dynamic(Directive), fail)),
    asserta((system:term_expansion(end_of_file, _) :- tickprof_instrument:note_end, fail)),
    internal_goal(store_clause(Term, Layout, Owner, Location), Goal),
    wrap_predicate(Goal, tickprof, Store,
                   tickprof_instrument:store(Term, Layout, Owner, Location, Store)).

:- public store/5, note_dynamic/1, note_end/0.

store(Term, Layout, Owner, Location, Store) :-
    source_module(Context),
    (   clause_parts(Term, Context, Parts)
    ->  (   loading_level(Owner, Level),
            parts_head(Parts, Defined),
            is_users(Defined),
            \+ is_for_sandbox_to_judge(Parts, Context),
            position(Location, Position),
            instrumented(Level, Parts, Owner, Position, Clauses)
        ->  Store = call(Original),
            compound_name_arity(Original, Closure, _),
            store_all(Clauses, Closure, Layout, Owner, Location)
        ;   parts_head(Parts, Module:Head),
            restore_predicate(Module:Head, dynamic),
            call(Store)
        )
    ;   call(Store)
    ).

% A sandboxed load may refuse a clause for another module, and must see it as it was written.
is_for_sandbox_to_judge(Parts, Context) :-
    current_prolog_flag(sandboxed_load, true),
    \+ stays_in_module(Parts, Context).

store_all([], _, _, _, _).
store_all([Clause|Clauses], Closure, Layout, Owner, Location) :-
    call(Closure, Clause, Layout, Owner, Location),
    store_all(Clauses, Closure, Layout, Owner, Location).

% A dynamic predicate may have no clause in its file, and must still be listed as not counted.
note_dynamic(Directive) :-
    \+ current_prolog_flag(xref, true),
    prolog_load_context(source, Owner),
    loading_level(Owner, Level),
    source_module(Context),
    declares(Directive, Context, dynamic, Module:Name/Arity),
    functor(Head, Name, Arity),
    is_users(Module:Head),
    can_load_at(Level, Owner),
    \+ plan(Name, Arity, Module, Owner, _),
    position(_, Position),
    add_predicate(Module:Head, Owner, dynamic, Position, Unit),
    assertz(plan(Name, Arity, Module, Owner, plan(Unit, uncounted, 0, true))).

note_end :-
    \+ current_prolog_flag(xref, true),
    is_compiling_to_memory,
    store_forwarders.

% The others are the bookkeeping of tabling, plunit and goal expansion, or an error.
is_users(Module:Head) :-
    functor(Head, Name, _, _),
    \+ sub_atom(Name, 0, _, _, '$'),
    \+ sub_atom(Name, 0, _, _, '__aux_'),
    \+ ( sub_atom(Module, 0, _, _, plunit_), sub_atom(Name, 0, _, _, 'unit ') ),
    \+ ( known_predicate(system:Head),
         predicate_attribute(system:Head, iso, 1)
       ).

position(Location, position(File, Modified, Line)) :-
    (   nonvar(Location), Location = File:Line
    ->  true
    ;   source_location(File, Line)
    ),
    (   source_file_property(File, modified(Modified))
    ->  true
    ;   Modified = 0
    ).

% Fails if the clause is to be stored as it is.
instrumented(Level, Parts, Owner, Position, Clauses) :-
    can_load_at(Level, Owner),
    parts_head(Parts, Module:Head),
    functor(Head, Name, Arity, _),
    (   plan(Name, Arity, Module, Owner, Plan0)
    ->  arg(1, Plan0, Unit),
        counted_predicate(Module:Name/Arity, Owner, _, Unit),
        retractall(plan(Name, Arity, Module, Owner, _)),
        Clauses = Counting
    ;   restore_predicate(Module:Head, replaced),
        first_plan(Level, Parts, Owner, Position, Plan0, Clauses, Counting)
    ),
    next_clause(Plan0, Parts, Position, Plan, Counting),
    assertz(plan(Name, Arity, Module, Owner, Plan)),
    Plan = plan(Unit, _, Number, _),
    ( only_unifies(Parts) -> remember_rule(Unit, Number) ; true ),
    Counting \== [].

can_load_at(Level, Owner) :-
    (   begin_load(Owner)
    ->  retractall(plan(_, _, _, Owner, _)),
        retractall(declarations(Owner, _)),
        retractall(refused(Owner))
    ;   true
    ),
    is_level(Level, Owner).

is_level(Level, _) :-
    counting_level(Level),
    ( Level == allocation -> can_meter ; true ),
    !.
is_level(Level, Owner) :-
    \+ refused(Owner),
    assertz(refused(Owner)),
    ( counting_level(Level) -> Why = no_meter ; Why = unknown_level(Level) ),
    print_message(error, tickprof(Why)),
    fail.

first_plan(Wanted, Parts, Owner, Position, plan(Unit, Form, 0, true), Clauses, Tail) :-
    parts_head(Parts, Module:Head),
    owner_declarations(Owner, Declarations),
    (   obstacle(Module:Head, Owner, Declarations, Level)
    ->  Form = uncounted
    ;   Wanted == goals
    ->  Level = on
    ;   Level = Wanted
    ),
    add_predicate(Module:Head, Owner, Level, Position, Unit),
    (   Form == uncounted
    ->  Clauses = Tail
    ;   Level == allocation
    ->  Form = metered(Owner),
        Clauses = Tail
    ;   Level == calls, is_catch_all(Parts)
    ->  Form = in_place,
        Clauses = Tail
    ;   (   Wanted == goals
        ->  Form = probed(Owner)
        ;   wrapped_form(Level, Module:Head, Declarations, Unit, Form)
        ),
        forall(unforeseen(Form, Module:Head, Declarations, Change), vulnerable_to(Unit, Change)),
        declare_inner(Level, Module:Head, Owner, Declarations),
        remember_inner(Level, Module:Head, Owner, Unit),
        wrapper_clause(Level, Parts, Unit, Wrapper),
        Clauses = [Module:Wrapper|Tail]
    ).

owner_declarations(Owner, Declarations) :-
    (   declarations(Owner, Declarations)
    ->  true
    ;   file_declarations(Owner, Declarations),
        assertz(declarations(Owner, Declarations))
    ).

obstacle(Head, _, Declarations, dynamic) :- has_property(Head, Declarations, dynamic).
obstacle(Head, _, Declarations, multifile) :- has_property(Head, Declarations, multifile).
obstacle(Head, _, Declarations, public) :- has_property(Head, Declarations, public).
obstacle(_, _, _, compiled) :- \+ is_compiling_to_memory.
obstacle(_, _, _, generated) :- prolog_load_context(term, Term), Term == end_of_file.
obstacle(Head, Owner, _, dynamic) :- has_plain_clause(Head, Owner).

% The flag was set between two clauses.
has_plain_clause(Head, Owner) :-
    known_predicate(Head),
    nth_clause(Head, 1, Reference),
    clause_property(Reference, source(Owner)).

add_predicate(Module:Head, Owner, Level, position(File, Modified, Line), Unit) :-
    level_number(Level, Number),
    '$tickprof_add_predicate'(Module:Head, Number, File, Modified, Line, Unit),
    functor(Head, Name, Arity, _),
    remember_predicate(Module:Name/Arity, Owner, Level, Unit).

% A recursive call must still reach the table, have its arguments qualified, and be checked.
wrapped_form(on, _, _, _, on).
wrapped_form(calls, Head, Declarations, Unit, calls(Recursion)) :-
    (   (   has_property(Head, Declarations, tabled)
        ;   has_property(Head, Declarations, meta_predicate(_))
        ;   has_property(Head, Declarations, det)
        ;   is_wrapped(Head)
        )
    ->  Recursion = wrapped
    ;   Recursion = counted(Unit)
    ).

unforeseen(calls(counted(_)), _, _, interception).
unforeseen(_, Head, Declarations, transparency) :-
    \+ has_property(Head, Declarations, transparent),
    \+ has_property(Head, Declarations, meta_predicate(_)).

declare_inner(Level, Module:Head, Owner, Declarations) :-
    inner_head(Level, Head, _, Inner),
    remove_clauses(Module:Inner),
    functor(Inner, Name, Arity),
    (   has_property(Module:Head, Declarations, transparent),
        \+ has_property(Module:Head, Declarations, meta_predicate(_))
    ->  Declare = system:module_transparent(Module:Name/Arity),
        call(Declare),
        % The end of a reload takes this declaration from a new predicate, so repeat it then.
        run_first_after_load(Owner, Declare)
    ;   true
    ),
    discontiguous(Module:Name/Arity).

next_clause(Plan, _, _, Plan, []) :-
    arg(2, Plan, uncounted),
    !.
next_clause(plan(Unit, metered(Owner), Before, _), Parts, position(File, Modified, Line),
            plan(Unit, metered(Owner), Number, false), [Clause]) :-
    !,
    Number is Before + 1,
    '$tickprof_add_clause'(Unit, Number, File, Modified, Line, 0, ClauseUnit),
    metered_goals(Parts, Owner, ClauseUnit, Goals),
    counting_clause(goals(Goals), Parts, ClauseUnit, Clause).
next_clause(plan(Unit, probed(Owner), Before, _), Parts, position(File, Modified, Line),
            plan(Unit, probed(Owner), Number, false), [Clause]) :-
    !,
    Number is Before + 1,
    shortcut(on, Parts, Shortcut),
    '$tickprof_add_clause'(Unit, Number, File, Modified, Line, Shortcut, ClauseUnit),
    (   is_fact(Parts)
    ->  Form = on
    ;   probed_goals(Parts, Owner, ClauseUnit, Ending, Goals),
        Form = ports(Goals, Ending)
    ),
    counting_clause(Form, Parts, ClauseUnit, Clause).
next_clause(plan(Unit, Form0, Before, Committed0), Parts, position(File, Modified, Line),
            plan(Unit, Form, Number, Committed), [Clause]) :-
    Number is Before + 1,
    % Then each call enters just one of the clauses so far, and need not be counted apart.
    (   Form0 \== on, Committed0 == true, is_catch_all(Parts)
    ->  ByEntries = true,
        uncounted_recursion(Form0, Form)
    ;   ByEntries = false,
        Form = Form0
    ),
    shortcut(Form, Parts, Shortcut),
    '$tickprof_add_clause'(Unit, Number, File, Modified, Line, Shortcut, ClauseUnit),
    (   ByEntries == true
    ->  '$tickprof_call_by_entries'(Unit),
        Committed = false
    ;   commits_at_once(Parts)
    ->  Committed = Committed0
    ;   Committed = false
    ),
    counting_clause(Form, Parts, ClauseUnit, Clause).

uncounted_recursion(calls(counted(_)), Form) => Form = calls(direct).
uncounted_recursion(Form0, Form) => Form = Form0.

shortcut(calls(counted(_)), Parts, Shortcut), starts_with_own_call(Parts) => Shortcut = 1.
shortcut(on, Parts, Shortcut), is_fact(Parts) => Shortcut = 2.
shortcut(_, _, Shortcut) => Shortcut = 0.
