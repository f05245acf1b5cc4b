% A library(clpfd) search for the shortest Golomb ruler: one on which no two pairs
% of marks are the same distance apart.
:- use_module(library(clpfd)).
:- use_module(library(lists)).

main :- forall(between(1, 2, _), shortest_ruler(7, _)).

print_shortest_ruler(Count) :-
    shortest_ruler(Count, Marks),
    format("The shortest ruler with ~d marks is ~w.~n", [Count, Marks]).

shortest_ruler(Count, Marks) :-
    Longest is Count*Count,
    ruler(Count, Longest, Marks),
    last(Marks, Length),
    once(labeling([min(Length)], Marks)).

ruler(Count, Longest, Marks) :-
    length(Marks, Count),
    Marks = [0|_],
    Marks ins 0..Longest,
    chain(Marks, #<),
    phrase(distances(Marks), Distances),
    all_different(Distances),
    not_mirrored(Distances).

distances([]) --> [].
distances([Mark|Marks]) --> distances_from(Marks, Mark), distances(Marks).

distances_from([], _) --> [].
distances_from([Mark|Marks], Origin) -->
    { Distance #= Mark-Origin },
    [Distance],
    distances_from(Marks, Origin).

not_mirrored([First|Distances]) :-
    last(Distances, Last),
    First #< Last.
