:- module(random_programs,
          [ random_program/2            % +Seed, -Clauses
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(random), [random_between/3, random_member/2]).

/** <module> Seeded programs that always end

They define p1/2 to p4/2. Each calls those before it, and itself on a shorter list.
*/

random_program(Seed, Clauses) :-
    set_random(seed(Seed)),
    findall(Clause,
            ( between(1, 4, Rank),
              random_between(1, 4, Count),
              between(1, Count, _),
              random_clause(Rank, Clause)
            ),
            Clauses).

random_clause(Rank, (Head :- Body)) :-
    random_member(First-Tails, [[]-[], [_|Tail]-[Tail], [a|Tail]-[Tail], List-[], List-[]]),
    random_member(Second, [a, b, Value, Value, Value]),
    ranked_goal(Rank, First, Second, Head),
    Scope = scope(Rank, First, Tails, [a, b, Value, Value, _]),
    random_between(0, 2, Depth),
    random_body(Depth, Scope, Rest),
    (   First == List
    ->  random_member(Body, [Rest, Rest, (!, Rest), (List = [_|_], Rest), true])
    ;   random_member(Body, [Rest, Rest, Rest, (!, Rest), true])
    ).

ranked_goal(Rank, List, Value, Goal) :-
    atom_concat(p, Rank, Name),
    Goal =.. [Name, List, Value].

random_body(0, Scope, Goal) :-
    !,
    findall(Kind, ( goal_kind(Scope, Kind, Weight), between(1, Weight, _) ), Kinds),
    random_member(Chosen, Kinds),
    random_goal(Chosen, Scope, Goal).
random_body(Depth, Scope, Body) :-
    random_member(Body-Parts,
                  [ (A, B)-[A, B], (A, B)-[A, B], (A, B, C)-[A, B, C], (A ; B)-[A, B],
                    (A -> B ; C)-[A, B, C], (A *-> B ; C)-[A, B, C], (\+ A)-[A],
                    catch(A, ball(a), B)-[A, B]
                  ]),
    Lower is Depth - 1,
    maplist(random_body(Lower, Scope), Parts).

goal_kind(_, Kind, Weight) :-
    member(Kind-Weight, [cut-2, fail-1, unify-4, throw-1]).
goal_kind(scope(Rank, _, _, _), earlier, 7) :-
    Rank > 1.
goal_kind(scope(_, _, [_], _), recursive, 7).

random_goal(cut, _, !).
random_goal(fail, _, fail).
random_goal(unify, scope(_, _, _, Values), Left = Right) :-
    random_member(Left, Values),
    random_member(Right, [a, b]).
random_goal(throw, _, throw(ball(Which))) :-
    random_member(Which, [a, b]).
random_goal(earlier, scope(Rank, First, _, Values), Goal) :-
    Highest is Rank - 1,
    random_between(1, Highest, Callee),
    random_member(List, [First, [], [a], [b, a]]),
    random_member(Value, Values),
    ranked_goal(Callee, List, Value, Goal).
random_goal(recursive, scope(Rank, _, [Tail], Values), Goal) :-
    random_member(Value, Values),
    ranked_goal(Rank, Tail, Value, Goal).
