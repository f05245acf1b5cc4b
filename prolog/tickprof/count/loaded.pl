:- module(tickprof_loaded,
          [ remember_predicate/4,       % +Predicate, +Owner, +Level, +Unit
            loaded_predicate/4,         % ?Predicate, ?Owner, ?Level, ?Unit
            counted_predicate/4,        % +Predicate, -Owner, -Level, -Unit
            stop_counting/2,            % +Predicate, +Reason
            counting_level/1,           % ?Level
            level_number/2,             % ?Level, ?Number
            begin_load/1,               % +Owner
            retire_unloaded/0,
            loaded_count/3              % :Indicator, ?Parameter, -Count
          ]).
:- use_module(library(error), [domain_error/2, must_be/2, type_error/2]).
:- use_module(library(lists), [member/2]).
:- use_module('../base/private', [source_load_count/2]).
:- use_module('../base/foreign', ['$tickprof_counts'/2, '$tickprof_retire'/1]).

/** <module> The instrumented predicates that are loaded now

A predicate is Module:Name/Arity. Its owner is the file that loaded it, and its
unit the number of its counters. Its level is one that counts, or the reason why it
is not counted.
*/

:- dynamic
    counted/6,                          % Name, Arity, Module, Owner, Level, Unit
    load/2.                             % Owner, LoadCount

%!  remember_predicate(+Predicate:compound, +Owner:atom, +Level:atom, +Unit:integer) is det.

remember_predicate(Module:Name/Arity, Owner, Level, Unit) :-
    (   counting_level(Level)
    ->  retire(counted(Name, Arity, Module, _, _, _))
    ;   true
    ),
    assertz(counted(Name, Arity, Module, Owner, Level, Unit)).

%!  loaded_predicate(?Predicate:compound, ?Owner:atom, ?Level:atom, ?Unit:integer) is nondet.

loaded_predicate(Module:Name/Arity, Owner, Level, Unit) :-
    counted(Name, Arity, Module, Owner, Level, Unit).

%!  counted_predicate(+Predicate:compound, -Owner:atom, -Level:atom, -Unit:integer) is semidet.
%
%   Predicate has counters, from the latest load of Owner.

counted_predicate(Module:Name/Arity, Owner, Level, Unit) :-
    counted(Name, Arity, Module, Owner, Level, Unit),
    counting_level(Level),
    source_load_count(Owner, Count),
    load(Owner, Count),
    !.

%!  stop_counting(+Predicate:compound, +Reason:atom) is det.
%
%   Reason is `replaced` if another definition takes over, which keeps the counts
%   so far. Any other withdraws them, since calls will now be missed.

stop_counting(Module:Name/Arity, replaced) :-
    !,
    retire(counted(Name, Arity, Module, _, _, _)).
stop_counting(Module:Name/Arity, Reason) :-
    level_number(Reason, Number),
    forall(retract(counted(Name, Arity, Module, Owner, _, Unit)),
           ( tickprof_foreign:'$tickprof_withdraw'(Unit, Number),
             assertz(counted(Name, Arity, Module, Owner, Reason, Unit))
           )).

%!  counting_level(?Level:atom) is nondet.

counting_level(calls).
counting_level(on).
counting_level(goals).
counting_level(allocation).

%!  level_number(?Level:atom, ?Number:nonneg) is nondet.
%
%   Number stands for Level in a log.

level_number(calls, 0).
level_number(on, 1).
level_number(dynamic, 2).
level_number(multifile, 3).
level_number(public, 4).
level_number(generated, 5).
level_number(compiled, 6).
level_number(allocation, 7).

%!  begin_load(+Owner:atom) is semidet.
%
%   True once in each load of Owner, when it forgets the load before.

begin_load(Owner) :-
    source_load_count(Owner, Count),
    \+ load(Owner, Count),
    forget_load(Owner),
    assertz(load(Owner, Count)).

forget_load(Owner) :-
    retractall(load(Owner, _)),
    retire(counted(_, _, _, Owner, _, _)).

retire(Pattern) :-
    arg(6, Pattern, Unit),
    forall(retract(Pattern), '$tickprof_retire'(Unit)).

%!  retire_unloaded is det.
%
%   Forget the files that have been unloaded, or reloaded without counters.

retire_unloaded :-
    forall(( load(Owner, Count),
             \+ ( source_load_count(Owner, Count), source_file(_:_, Owner) )
           ),
           forget_load(Owner)).

%!  loaded_count(+Indicator:compound, ?Parameter:atom, -Count:nonneg) is nondet.
%
%   See profile_data/3. Indicator is qualified.

loaded_count(Qualified, Parameter, Count) :-
    name_and_arity(Qualified, Context, Name, Arity),
    must_be_parameter(Parameter),
    retire_unloaded,
    findall(count(Context, Name, Arity, Parameter, Count),
            ( counted(Name, Arity, Module, _, Level, Unit),
              sees(Context, Module:Name/Arity),
              '$tickprof_counts'(Unit, Counts),
              parameter(Parameter, Levels, Position),
              memberchk(Level, Levels),
              arg(Position, Counts, Count)
            ),
            Found),
    member(count(Context, Name, Arity, Parameter, Count), Found).

name_and_arity(Module:Indicator, Context, Name, Arity) :-
    (   nonvar(Indicator), Indicator = _:_
    ->  name_and_arity(Indicator, Context, Name, Arity)
    ;   Context = Module,
        (   Indicator = Name/Arity
        ->  true
        ;   Indicator = Name//Written, integer(Written)
        ->  Arity is Written + 2
        ;   type_error(predicate_indicator, Indicator)
        )
    ).

must_be_parameter(Parameter) :-
    (   var(Parameter)
    ->  true
    ;   must_be(atom, Parameter),
        parameter(Parameter, _, _)
    ->  true
    ;   domain_error(oneof([calls, exits, retries, fails, exceptions]), Parameter)
    ).

parameter(calls,      [calls, on], 1).
parameter(exits,      [on],        2).
parameter(retries,    [on],        3).
parameter(fails,      [on],        4).
parameter(exceptions, [on],        5).

sees(Module, Module:_) :-
    !.
sees(Context, Module:Name/Arity) :-
    current_predicate(Context:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Context:Head, implementation_module(Module)).
