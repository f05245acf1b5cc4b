:- module(tickprof_cycles,
          [ arcs_cycles/2               % +Arcs, -Cycles
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, list_to_assoc/2, put_assoc/4]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module(library(ugraphs), [transpose_ugraph/2, vertices_edges_to_ugraph/3]).

/** <module> The strongly connected components of a graph, by Kosaraju's method
*/

%!  arcs_cycles(+Arcs:list(pair), -Cycles:list(list)) is det.
%
%   Cycles are the largest sets of two or more vertices that all reach each other.

arcs_cycles(Arcs, Cycles) :-
    vertices_edges_to_ugraph([], Arcs, Graph),
    transpose_ugraph(Graph, Transposed),
    pairs_keys(Graph, Vertices),
    list_to_assoc(Graph, Forward),
    list_to_assoc(Transposed, Backward),
    empty_assoc(Nothing),
    foldl(visit(Forward), Vertices, Nothing-[], _-Finished),
    foldl(component(Backward), Finished, Nothing-Cycles, _-[]).

visit(Graph, Vertex, Seen0-Finished0, Seen-Finished) :-
    (   get_assoc(Vertex, Seen0, _)
    ->  Seen-Finished = Seen0-Finished0
    ;   put_assoc(Vertex, Seen0, true, Seen1),
        get_assoc(Vertex, Graph, Neighbours),
        foldl(visit(Graph), Neighbours, Seen1-Finished0, Seen-Finished1),
        Finished = [Vertex|Finished1]
    ).

component(Backward, Vertex, Seen0-Cycles0, Seen-Cycles) :-
    visit(Backward, Vertex, Seen0-[], Seen-Members),
    (   Members = [_, _|_]
    ->  Cycles0 = [Members|Cycles]
    ;   Cycles0 = Cycles
    ).
