:- module(random_changes,
          [ print_histories/2           % +Level, +Seeds
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, nth0/4]).
:- use_module(library(random), [random_between/3, random_member/2]).
:- use_module(library(sandbox), [safe_goal/1]).
:- use_module('../../../prolog/tickprof').
:- use_module(outcomes).
:- use_module(random_programs).

/** <module> Seeded programs that are changed while they load, and afterwards

A history loads random programs over each other, and changes their predicates.
*/

%!  print_histories(+Level:atom, +Seeds:list(integer)) is det.
%
%   Print all that the programs can see after each step, and at the end the calls
%   of some queries. At level `off`, wrappers count those. Files go to the working
%   directory.

print_histories(Level, Seeds) :-
    asserta((user:message_hook(_, Kind, _) :- memberchk(Kind, [warning, error]))),
    forall(member(Seed, Seeds), print_history(Level, Seed)).

print_history(Level, Seed) :-
    atom_concat(history_, Seed, Module),
    set_random(seed(Seed)),
    random_member(Way, [file, stream]),
    random_load(first, Way, true, First),
    findall(Step, ( between(1, 3, _), random_step(Way, Step) ), Later),
    forall(nth0(Number, [First|Later], Step, _),
           ( outcome(done, take(Step, Level, Module), Taken),
             print_line(seen(Seed, Number, step, Taken)),
             forall(sight(Module, Goal, Answers), print_line(seen(Seed, Number, Goal, Answers)))
           )),
    forall(calls(Level, Module, Name, Calls), print_line(calls(Seed, Name, Calls))).

print_line(Term) :-
    \+ \+ ( numbervars(Term, 0, _), format("~q~n", [Term]) ).

random_step(Way, Step) :-
    random_member(Kind, [change, change, load]),
    (   Kind == change
    ->  random_change(Goal),
        Step = call(Goal)
    ;   random_member(Name, [first, first, second]),
        random_member(Counted, [true, true, false]),
        random_load(Name, Way, Counted, Step)
    ).

random_load(Name, Way, Counted, load(Name, Way, Counted, Terms)) :-
    random_between(1, 1000000, Seed),
    random_program(Seed, Clauses),
    random_member(Directives, [[], [_], [_, _]]),
    foldl(add_directive, Directives, Clauses, Terms).

% Reading ahead does not see through call/1.
add_directive(Goal, Terms0, Terms) :-
    random_change(Goal),
    length(Terms0, Length),
    random_between(0, Length, Position),
    nth0(Position, Terms, (:- call(Goal)), Terms0).

random_change(Goal) :-
    random_member(Name, [p1, p2, p3, p4]),
    Head =.. [Name, _, _],
    Fact =.. [Name, [a], new],
    Modes =.. [Name, ?, ?],
    random_member(Goal,
                  [ dynamic(Name/2), dynamic([Name/2], []),
                    ( dynamic(Name/2), asserta(Fact) ),
                    ( dynamic(Name/2), once(retract((Head :- _))) ),
                    ( dynamic(Name/2), compile_predicates([Name/2]) ),
                    abolish(Name/2), ( abolish(Name, 2), assertz(Fact) ),
                    redefine_system_predicate(Head), assertz(Fact),
                    copy_predicate_clauses(Name/2, copy/2),
                    ( copy_predicate_clauses(Name/2, copy/2), abolish(Name/2) ),
                    multifile(Name/2), module_transparent(Name/2), meta_predicate(Modes)
                  ]).

take(call(Goal), _, Module) :-
    once(Module:Goal).
take(load(Name, Way, Counted, Terms), Level, Module) :-
    with_output_to(string(Text),
                   forall(member(Term, Terms), format("~k.~n", [Term]))),
    atomic_list_concat([Module, '_', Name, '.pl'], File),
    ( Counted == true -> Flag = Level ; Flag = off ),
    setup_call_cleanup(set_prolog_flag(profiling, Flag),
                       load_text(Way, Module:File, Text),
                       set_prolog_flag(profiling, off)),
    !.

load_text(file, Module:File, Text) :-
    setup_call_cleanup(open(File, write, Out), write(Out, Text), close(Out)),
    load_files(Module:File, []).
load_text(stream, Source, Text) :-
    setup_call_cleanup(open_string(Text, In), load_files(Source, [stream(In)]), close(In)).

% Whether an answer leaves a choice point depends on when erased clauses are collected.
sight(Module, Goal, Answers) :-
    member(Name, [p1, p2, p3, p4, copy]),
    Head =.. [Name, _, _],
    (   query(Name, Goal)
    ;   member(Goal, [ clause(Head, _), safe_goal(Head),
                       predicate_property(Head, number_of_clauses(_)),
                       predicate_property(Head, dynamic)
                     ])
    ),
    outcome(Goal, sight(Module, Goal), Outcome),
    maplist(answer, Outcome, Answers).

% Compiling a clause once more drops a unification whose variable has become a singleton.
answer(Event, Answer) :-
    (   arg(1, Event, clause(Head, Body))
    ->  assertz(recompiled:(Head :- Body), Reference),
        clause(recompiled:NewHead, NewBody, Reference),
        erase(Reference),
        Answer = (NewHead :- NewBody)
    ;   arg(1, Event, Answer)
    ).

% Which predicate is blamed for an unknown one depends on last calls.
sight(Module, Goal) :-
    catch(( Goal = safe_goal(Head) -> safe_goal(Module:Head) ; Module:Goal ),
          error(Formal, _), throw(Formal)).

query(Name, Query) :-
    member(List-Value, [[]-_, [a]-_, [a, b]-_, [b, a]-a]),
    Query =.. [Name, List, Value].

calls(Level, Module, Name, Calls) :-
    Names = [p1, p2, p3, p4],
    forall(( Level == off, member(Each, Names), current_predicate(Module:Each/2) ),
           ( functor(Head, Each, 2),
             flag(Each, _, 0),
             Module:'$wrap_predicate'(Head, count, _, Original, ( flag(Each, N, N + 1), Original ))
           )),
    profile_reset,
    forall(( member(Each, Names), query(Each, Query) ), outcome(_, Module:Query, _)),
    member(Name, Names),
    (   Level == off
    ->  flag(Name, Calls, Calls)
    ;   profile_data(Module:Name/2, calls, Calls)
    ).
