:- module(tickprof_goal_slices,
          [ goal_pairs/2,               % +Log, -Pairs
            with_placed_goals/2         % +Rows0, -Rows
          ]).
:- use_module(library(apply), [convlist/3, foldl/5]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module('../profile/goal_counts', [log_goal_counts/2]).
:- use_module('../stacks/counted_goals', [placed_goals/2]).

/** <module> The goals of slices and dices
*/

%!  goal_pairs(+Log:dict, -Pairs:list(pair)) is det.
%
%   Pairs are (Position-Number)-Count, for each goal of the clause at Position. Count is like the
%   clause's, with the goal's `calls` and `exits`, and its `site`.

goal_pairs(Log, Pairs) :-
    log_goal_counts(Log, Clauses),
    findall((Position-Number)-Count,
            ( member(Position-(Clause-Goals), Clauses),
              nth1(Number, Goals, goal(Site, _, Calls, Successes)),
              select_dict(_{redos:_, choice_points:_}, Clause, Shared),
              put_dict(_{site:Site, calls:Calls, exits:Successes}, Shared, Count)
            ),
            Pairs).

%!  with_placed_goals(+Rows0:list(dict), -Rows:list(dict)) is det.
%
%   In Rows0, each clause is followed by its goals. Those stay that other runs have reached than
%   the row before, and get their `goal` and `line`.

with_placed_goals(Rows0, Rows) :-
    telling(Rows0, none, Telling),
    convlist(as_clause, Telling, Clauses),
    placed_goals(Clauses, Goals),
    foldl(with_place, Telling, Rows, Goals, []).

% A first goal differs from its clause only if some runs did not count goals.
telling([], _, []).
telling([Row|Rows], Before, Telling) :-
    Runs = Row.get(passing, 0)-Row.get(failing, 0),
    (   \+ get_dict(site, Row, _)
    ->  Telling = [Row|Others], Now = clause(Runs)
    ;   Before = goal(Previous)
    ->  ( Previous == Runs -> Telling = Others ; Telling = [Row|Others] ),
        Now = goal(Runs)
    ;   Telling = Others,
        ( Before == clause(Runs) -> Now = goal(Runs) ; Now = none )
    ),
    telling(Rows, Now, Others).

as_clause(Row, Row-[goal(Site, 0, 0, 0)]) :-
    get_dict(site, Row, Site).

with_place(Row0, Row, Goals0, Goals) :-
    (   del_dict(site, Row0, _, Plain)
    ->  Goals0 = [Goal|Goals],
        Row = Plain.put(_{goal:Goal.goal, line:Goal.line})
    ;   Row = Row0, Goals = Goals0
    ).
