:- module(port_model,
          [ modelled_counts/3           % +Clauses, +Queries, -Counts
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(gensym), [gensym/2]).
:- use_module(library(lists), [append/3, clumped/2, member/2]).
:- use_module(library(prolog_code), [comma_list/2]).

/** <module> Count ports without tickprof, by putting a box around each call

The clauses keep their heads, so that Prolog's indexing decides what is left to redo.
*/

:- dynamic passed/1.

%!  modelled_counts(+Clauses:list, +Queries:list, -Counts:list(pair)) is det.
%
%   Run each query to its end. Counts has port(Name, Port)-Count, ordered and
%   without zeros. The Port of a clause is entry(Number) or exit(Number).

modelled_counts(Clauses, Queries, Counts) :-
    gensym(model_, Module),
    run(Module, Clauses, Queries),
    findall(Port, retract(passed(Port)), Ports),
    msort(Ports, Sorted),
    clumped(Sorted, Counts).

:- public box/2, note/2.

% Asserted clauses would not be indexed on their leading unifications.
run(Module, Clauses, Queries) :-
    with_output_to(string(Text),
                   ( writeln(':- style_check(-singleton), style_check(-no_effect).'),
                     foldl(write_clause(Module), Clauses, none-0, _)
                   )),
    setup_call_cleanup(open_string(Text, In), load_files(Module:Module, [stream(In)]), close(In)),
    forall(member(Query, Queries), catch(forall(box(Module, Query), true), ball(_), true)).

write_clause(Module, (Head :- Body), Previous-Before, Name-Number) :-
    functor(Head, Name, _),
    ( Name == Previous -> Number is Before + 1 ; Number = 1 ),
    once(comma_list(Body, Goals)),
    maplist(boxed(Module), Goals, Boxed),
    entered(Boxed, Head, port_model:note(Name, entry(Number)), Entering),
    append(Entering, [port_model:note(Name, exit(Number))], All),
    once(comma_list(Noting, All)),
    format("~k.~n", [(Head :- Noting)]).

% Leading unifications count as part of the head, up to the last one of an argument.
entered([Goal|Goals], Head, Note, Entering), unifies_argument([Goal|Goals], Head) =>
    Entering = [Goal|Rest],
    entered(Goals, Head, Note, Rest).
entered(Goals, _, Note, Entering) =>
    Entering = [Note|Goals].

unifies_argument([Left = _|Goals], Head) :-
    (   var(Left), arg(_, Head, Argument), Argument == Left
    ->  true
    ;   unifies_argument(Goals, Head)
    ).

boxed(Module, Goal, Boxed) :-
    Goal =.. [Name|Arguments],
    (   memberchk(Name, [p1, p2, p3, p4])
    ->  Boxed = port_model:box(Module, Goal)
    ;   memberchk(Name, [',', ;, ->, *->, \+, catch])
    ->  maplist(boxed(Module), Arguments, Parts),
        Boxed =.. [Name|Parts]
    ;   Boxed = Goal
    ).

box(Module, Goal) :-
    functor(Goal, Name, _),
    ( note(Name, calls) ; note(Name, fails), fail ),
    catch(call_cleanup(Module:Goal, Done = true), Ball, ( note(Name, exceptions), throw(Ball) )),
    note(Name, exits),
    (   Done == true
    ->  !
    ;   note(Name, choice_points)
    ;   note(Name, redos),
        fail
    ).

note(Name, Port) :-
    assertz(passed(port(Name, Port))).
