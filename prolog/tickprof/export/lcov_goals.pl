:- module(tickprof_lcov_goals,
          [ with_goal_lines/3,          % +Goals, +Lines0, -Lines
            goal_branches/2             % +Goals, -Branches
          ]).
:- use_module(library(apply), [convlist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [append/3, max_list/2, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).

/** <module> The lines and branches that the level `goals` adds to a file's lcov record
*/

%!  with_goal_lines(+Goals:list(dict), +Lines0:list(pair), -Lines:list(pair)) is det.
%
%   Lines are Line-Counts. One on which no clause starts has the most calls of any goal on it.

with_goal_lines(Goals, Lines0, Lines) :-
    list_to_assoc(Lines0, Heads),
    convlist(own_line(Heads), Goals, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(Line-[Most], ( member(Line-Calls, Groups), max_list(Calls, Most) ), Added),
    append(Lines0, Added, All),
    keysort(All, Lines).

own_line(Heads, Goal, Goal.line-Goal.calls) :-
    \+ get_assoc(Goal.line, Heads, _).

%!  goal_branches(+Goals:list(dict), -Branches:list(pair)) is det.
%
%   Branches are Line-Blocks, and a block has the counts of one control structure's branches.
%   Line is the clause's first: lcov refuses a line that has run when none of its branches has,
%   and there the clause's entries are a branch too.

goal_branches(Goals, Branches) :-
    convlist(forked, Goals, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Forks),
    findall(Line-Counts, member(fork(Line, _, _, _)-Counts, Forks), Blocks),
    group_pairs_by_key(Blocks, Branches).

forked(Goal, fork(Goal.clause_line, Goal.predicate, Goal.clause, Goal.fork)-Goal.calls) :-
    Goal.fork > 0.
