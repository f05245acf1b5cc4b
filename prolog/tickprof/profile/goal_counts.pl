:- module(tickprof_goal_counts,
          [ profile_goal_counts/2,      % +Profile, -Clauses
            log_goal_counts/2           % +Log, -Pairs
          ]).
:- use_module(library(apply), [convlist/3, foldl/4, maplist/3, maplist/4]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3, pairs_values/2]).
:- use_module(counts, [count_position/2, is_clause_count/1, log_counts/2, under_one_path/2]).
:- use_module(entries, [goal_count_fields/3, predicate_indicator/2]).
:- use_module(profile, [log_files/2, log_table/3, profile_logs/2]).

/** <module> The counts of level `goals`

A goal is goal(Site, Fork, Calls, Successes). Site is Name/Arity-Position, as goal_place/5 takes
them. Goals of a clause with the same Fork, other than 0, start the branches of one structure.
*/

%!  profile_goal_counts(+Profile, -Clauses:list(pair)) is det.
%
%   Clauses are Count-Goals in the order of their positions, where Count describes the clause.
%   One whose goals were counted in only some of the logs is left out.

profile_goal_counts(Profile, Clauses) :-
    profile_logs(Profile, Logs),
    (   member(Log, Logs),
        goal_entries(Log, [_|_])
    ->  maplist(log_goal_counts, Logs, PerLog),
        append(PerLog, All),
        pairs_values(All, Apart),
        pairs_keys_values(Apart, Logged, Goals),
        under_one_path(Logged, Counts),
        maplist(positioned_goals, Counts, Goals, Pairs),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        convlist(summed_clause, Groups, Clauses)
    ;   Clauses = []
    ).

positioned_goals(Count, Goals, Position-(Count-Goals)) :-
    count_position(Count, Position).

summed_clause(_-[Count-First|Others], Count-Goals) :-
    First \== [],
    foldl(add_goals, Others, First, Goals).

add_goals(_-More, Goals0, Goals) :-
    maplist(add_goal, More, Goals0, Goals).

add_goal(goal(Site, Fork, Calls1, Successes1), goal(Site, Fork, Calls2, Successes2),
         goal(Site, Fork, Calls, Successes)) :-
    Calls is Calls1 + Calls2,
    Successes is Successes1 + Successes2.

%!  log_goal_counts(+Log:dict, -Pairs:list(pair)) is det.
%
%   Pairs are Position-(Count-Goals) for each counted clause, and each time that it was loaded.

log_goal_counts(Log, Pairs) :-
    goal_entries(Log, Entries),
    log_files(Log, Files),
    log_table(Log, predicates, Predicates),
    convlist(positioned_goal(Files, Predicates), Entries, Positioned),
    keysort(Positioned, Sorted),
    group_pairs_by_key(Sorted, Groups),
    list_to_assoc(Groups, ByClause),
    log_counts(Log, Counts),
    convlist(positioned_clause, Counts, Clauses),
    keysort(Clauses, Ordered),
    group_pairs_by_key(Ordered, Loads),
    foldl(clause_loads(ByClause), Loads, Pairs, []).

goal_entries(Log, Entries) :-
    log_table(Log, goal_counts, Table),
    compound_name_arguments(Table, _, Entries).

positioned_goal(Files, Predicates, Entry, at(Source, Line, Indicator, Clause)-Goal) :-
    goal_count_fields(Entry, at(File, Line, Number, Clause), Goal),
    arg(File, Files, Source),
    arg(Number, Predicates, Predicate),
    predicate_indicator(Predicate, Indicator).

positioned_clause(Count, Position-Count) :-
    is_clause_count(Count),
    count_position(Count, Position).

% A clause that was loaded again has its goals again. They start where the first one's site recurs.
clause_loads(ByClause, Position-Counts) -->
    { ( get_assoc(Position, ByClause, Goals) -> true ; Goals = [] ) },
    loads(Counts, Goals, Position).

loads([], _, _) -->
    [].
loads([Count|Counts], Goals, Position) -->
    {   Goals = [First|Others]
    ->  arg(1, First, Site),
        up_to_site(Others, Site, Front, Rest),
        Own = [First|Front]
    ;   Own = [], Rest = []
    },
    [Position-(Count-Own)],
    loads(Counts, Rest, Position).

up_to_site([Goal|Goals], Site, Front, Rest), \+ arg(1, Goal, Site) =>
    Front = [Goal|More],
    up_to_site(Goals, Site, More, Rest).
up_to_site(Goals, _, Front, Rest) =>
    Front = [], Rest = Goals.
