:- module(tickprof_restore,
          [ instrumented_head/4,        % +Goal, -Head, -Holder, -Unit
            restore_predicate/2,        % +Head, +Reason
            remove_clauses/1            % +Head
          ]).
:- use_module('../base/private',
              [ is_reloading/1, is_wrapped/1, known_predicate/1, predicate_attribute/3,
                set_dynamic/2, store_rule/3, stored_rule/3, without_style_checks/1
              ]).
:- use_module(grace, [await_next_calls/2, other_threads/1]).
:- use_module(loaded, [counted_predicate/4, loaded_predicate/4, stop_counting/2]).
:- use_module(rewrite, [inner_head/4, inner_rule/2, is_wrapper/2, most_general/2, written_rule/3]).

/** <module> Give an instrumented predicate its plain clauses back

The flag protect_static_code forbids that. At level `calls`, recursion then bypasses a table or
wrapper that is added later.

No library is used here, since the predicate may be of one.
*/

:- dynamic next_generation/0.

%!  instrumented_head(+Goal, -Head:compound, -Holder:callable, -Unit:integer) is semidet.
%
%   The qualified Goal calls a predicate that counts. Head is Goal, qualified with
%   the module that defines it. Holder has Goal's arguments, and is the head of
%   the stored clauses: that of the inner predicate if there is one.

instrumented_head(Goal, Module:Head, Holder, Unit) :-
    strip_module(Goal, Context, Head),
    callable(Head),
    functor(Head, Name, Arity, _),
    \+ \+ loaded_predicate(_:Name/Arity, _, _, _),
    defining_module(Context, Head, Module),
    counted_predicate(Module:Name/Arity, Owner, Level, Unit),
    \+ current_prolog_flag(protect_static_code, true),
    most_general(Head, General),
    once(stored_rule(Module:General, First, Reference)),
    clause_property(Reference, source(Owner)),
    (   is_wrapper(First, Unit)
    ->  inner_head(Level, Head, _, Holder)
    ;   Holder = Head
    ).

% predicate_property/2 would autoload.
defining_module(Context, Head, Module) :-
    default_module(Context, Visible),
    known_predicate(Visible:Head),
    predicate_attribute(Visible:Head, defined, 1),
    !,
    (   predicate_attribute(Visible:Head, imported, Module)
    ->  true
    ;   Module = Visible
    ).

%!  restore_predicate(+Head:compound, +Reason:atom) is det.
%
%   If the module of Head defines it with counters, take them out. Reason is as
%   for stop_counting/2. Other threads may go on calling it.

restore_predicate(Module:Goal, Reason) :-
    functor(Goal, Name, Arity, _),
    (   counted_predicate(Module:Name/Arity, Owner, Level, _)
    ->  functor(Head, Name, Arity),
        (   instrumented_head(Module:Head, Module:_, Holder, _)
        ->  stop_counting(Module:Name/Arity, Reason),
            without_style_checks(restore(Module, Head, Holder, Level, Owner))
        ;   stop_counting(Module:Name/Arity, Reason)
        )
    ;   true
    ).

restore(Module, Head, Holder, Level, Owner) :-
    findall(Rule-(File:Line),
            ( stored_rule(Module:Holder, Stored, Reference),
              written_rule(Stored, Head, Rule),
              clause_property(Reference, file(File)),
              clause_property(Reference, line_count(Line))
            ),
            Rules),
    (   \+ is_reloading(Owner),        % which hides its clauses from other threads
        other_threads([Thread|Threads])
    ->  replace_at_once([Thread|Threads], Module, Head, Holder, Rules, Owner)
    ;   remove_clauses(Module:Head),
        record_all(Rules, Module, Owner)
    ),
    % A call that is under way may still recurse into the inner predicate. That of a table does not.
    (   Level == calls, Holder \== Head, \+ is_wrapped(Module:Head)
    ->  forward(Module:Holder, Head, _, Old),
        as_dynamic(Module:Holder, erase_all(Old))
    ;   true
    ).

% A first clause sends each call to an inner predicate while the others change. A transaction would
% not do: it needs a dynamic predicate, whose unifications Prolog does not move into the head.
% The old clauses go before the new ones come: version 10 hides later clauses from an open call
% only while the predicate has erased ones.
replace_at_once(Threads, Module, Head, Holder, Rules, Owner) :-
    (   Holder == Head
    ->  copy_to_inner(Module:Head, Rules, Owner, Inner)
    ;   Inner = Holder
    ),
    forward(Module:Head, Inner, First, Old),
    await_next_calls(Threads, Busy),
    as_dynamic(Module:Head, erase_all(Old)),
    record_all(Rules, Module, Owner),
    await_next_calls(Busy, _),
    as_dynamic(Module:Head, erase(First)),
    await_next_calls(Busy, _),
    collect_clauses.                    % or the predicate has the file of First, which has none

copy_to_inner(Module:Head, Rules, Owner, Inner) :-
    inner_head(calls, Head, _, Inner),
    remove_clauses(Module:Inner),
    (   predicate_attribute(Module:Head, transparent, 1)
    ->  functor(Inner, Name, Arity),
        module_transparent(Module:Name/Arity)
    ;   true
    ),
    inner_rules(Rules, Copies),
    record_all(Copies, Module, Owner).

inner_rules([], []).
inner_rules([Rule-Location|Rules], [Moved-Location|Copies]) :-
    inner_rule(Rule, Moved),
    inner_rules(Rules, Copies).

% The new clause First calls Goal, and hides the clauses Old.
forward(Module:Head, Goal, First, Old) :-
    findall(Reference, stored_rule(Module:Head, _, Reference), Old),
    ( predicate_attribute(Module:Head, ssu, 1) -> Rule = (Head => Goal) ; Rule = (Head :- !, Goal) ),
    as_dynamic(Module:Head, asserta(Module:Rule, First)).

:- meta_predicate as_dynamic(+, 0).

as_dynamic(Head, Goal) :-
    setup_call_cleanup(set_dynamic(Head, true), Goal, set_dynamic(Head, false)).

record_all([], _, _).
record_all([Rule-Location|Rules], Module, Owner) :-
    store_rule(Module:Rule, Owner, Location),
    record_all(Rules, Module, Owner).

%!  remove_clauses(+Head:compound) is det.
%
%   Empty a static predicate. Unlike abolish/1, this keeps its declarations.

remove_clauses(Module:Goal) :-
    most_general(Goal, Head),
    (   known_predicate(Module:Head),
        \+ current_prolog_flag(protect_static_code, true),
        defining_module(Module, Head, Module),
        findall(Reference, stored_rule(Module:Head, _, Reference), References),
        References \== []
    ->  as_dynamic(Module:Head, erase_all(References)),
        collect_erased(Module:Head, 5000)       % tries of 1 ms: no collection takes that long
    ;   true
    ).

% A reload goes on seeing the clauses that it has added, erased or not, until they are
% collected. A collection does nothing while another thread is at one.
collect_erased(Head, Tries) :-
    (   Tries > 0,
        sees_clause(Head)
    ->  collect_clauses,
        ( sees_clause(Head) -> sleep(0.001) ; true ),
        Left is Tries - 1,
        collect_erased(Head, Left)
    ;   true
    ).

% A collection spares the latest generation.
collect_clauses :-
    assertz(next_generation, Reference),
    erase(Reference),
    garbage_collect_clauses.

% clause_property/2 does not call a clause erased while it is visible.
sees_clause(Head) :-
    \+ \+ stored_rule(Head, _, _).

erase_all([]).
erase_all([Reference|References]) :-
    erase(Reference),
    erase_all(References).
