:- module(tickprof_page_tree,
          [ page_tree/4                 % +Profile, +Options, +Slice, -Tree
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(assoc), [get_assoc/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_keys_values/3, pairs_values/2]).
:- use_module('../../profile/labels', [labels_value/3, value_name/2]).
:- use_module('../../profile/measure', [profile_measure/2]).
:- use_module('../../report/remarks', [unusable_text/2]).
:- use_module('../../report/text', [file_name_text/2, tell_files_apart/1]).
:- use_module('../../rows/source', [clause_texts/2]).
:- use_module('../../rows/views', [profile_view/3]).
:- use_module('../../stacks/samples',
              [ samples_labels/2, samples_moment/2, samples_phase_sum/4, samples_state/2,
                samples_thread/2
              ]).
:- use_module('../locations', [each_stack/3, indices/2, numbered_stacks/4, thread_text/2]).
:- use_module(prose, [view_paragraphs/4]).

/** <module> The call tree of by(line), in the form that tree.js describes
*/

%!  page_tree(+Profile, +Options:list, +Slice:positive_integer, -Tree:dict) is det.
%
%   Tree has `texts`, `nodes` and `samples`, and the `choice` by which the page picks it.
%   Slice is that of Profile, if it is a timeline.

page_tree(Profile, Options, Slice, Tree) :-
    findall(Found, made_tree(Profile, Options, Slice, Found), [Tree]).      % frees the call tree

made_tree(Profile, Options, Slice, tree{choice:Choice, texts:Texts, nodes:Nodes, samples:Samples}) :-
    profile_view(Profile, [by(line)|Options], View),
    view_paragraphs(View, Options, [Summary|Heading], Remarks),
    clause_texts(View.nodes, Rows),
    numbered_stacks(source, View.nodes, Locations, Stacks),
    code_texts(View.unusable, Rows, Locations, Code),
    sampled(samples_thread, Stacks, Threads, ThreadIndices),
    sampled(samples_labels, Stacks, Sets, SetIndices),
    stack_numbers(Stacks, indices(ThreadIndices, SetIndices, Slice), -1, 0, _,
                  Nodes, [], Samples, []),
    maplist(thread_text, Threads, ThreadNames),
    label_texts(Sets, Labels),
    profile_measure(Profile, Measure),
    maplist(atom_string, [Measure.name, Measure.symbol, View.hides], [Name, Symbol, Hides]),
    Choice = _{measure:Name, hide:Hides},
    Texts = Code.put(_{ summary:Summary, heading:Heading, remarks:Remarks, threads:ThreadNames,
                        labels:Labels, measure:[Name, Symbol, Measure.scale, Measure.decimals]
                      }).

:- meta_predicate sampled(2, +, -, -).

sampled(Property, Stacks, Values, Indices) :-
    findall(Value,
            ( each_stack(Stacks, _, Groups), member(Group, Groups), call(Property, Group, Value) ),
            Found),
    sort(Found, Values),
    indices(Values, Indices).

% Each set gets every key, so that the lack of a label can be chosen too.
label_texts(Sets, Texts) :-
    findall(Key, ( member(Set, Sets), member(Key-_, Set) ), Found),
    sort(Found, Keys),
    maplist(set_texts(Keys), Sets, Texts).

set_texts(Keys, Set, Texts) :-
    findall(Text,
            ( member(Key, Keys), labels_value(Set, Key, Value), value_name(Value, Name),
              format(string(Text), "~w=~s", [Key, Name])
            ),
            Texts).

code_texts(Unusable, Rows, Locations,
           _{files:FileArrays, functions:Functions, clauses:ClauseArrays, locations:LocationArrays}) :-
    findall(Path, location_file(Locations, Path), Found),
    sort(Found, Paths),
    indices(Paths, Files),
    tell_files_apart(Paths),
    maplist(file_array(Unusable), Paths, FileArrays),
    maplist(function_pair(Files), Locations, Pairs),
    sort(1, @<, Pairs, Numbered),
    pairs_values(Numbered, Functions),
    maplist(clause_pair(Files), Rows, ClausePairs),
    sort(1, @<, ClausePairs, Distinct),
    pairs_keys_values(Distinct, Starts, ClauseArrays),
    indices(Starts, Clauses),
    maplist(location_array(Clauses), Locations, LocationArrays).

location_file(Locations, Path) :-
    member(Location, Locations),
    ( get_dict(clause, Location, Path-_) ; get_dict(file, Location.routine, Path) ).

file_array(Unusable, Path, [Whole, Name, Fault]) :-
    atom_string(Path, Whole),
    file_name_text(Path, Name),
    ( memberchk(Path-Why, Unusable) -> unusable_text(Why, Fault) ; Fault = "" ).

function_pair(Files, Location, Function-[Name, Kind, Class, File, Line]) :-
    _{function:Function, routine:Caption, class:Class} :< Location,
    _{name:Name, kind:Kind} :< Caption,
    ( get_dict(file, Caption, Path) -> get_assoc(Path, Files, File) ; File = -1 ),
    Line = Caption.get(line, 0).

clause_pair(Files, Row, (Path-First)-[File, First, Texts]) :-
    _{file:Path, line:First, lines:Lines} :< Row,
    get_assoc(Path, Files, File),
    maplist(get_dict(text), Lines, Texts).

location_array(Clauses, Location, [Function, Clause, Line, Placed]) :-
    Function is Location.function - 1,
    Placed = Location.get(placed, predicate),
    Line = Location.get(line, 0),
    ( get_dict(clause, Location, Start) -> get_assoc(Start, Clauses, Clause) ; Clause = -1 ).

%   stack_numbers(+Stacks, +Indices, +Parent, +Node0, -Node, -Nodes, ?Tail, -Samples, ?Tail)

stack_numbers([], _, _, Node, Node, Nodes, Nodes, Samples, Samples).
stack_numbers([stack(Number, Own, Inner)|Stacks], Indices, Parent, Node0, Node,
              [Parent, Location|Nodes0], Nodes, Samples0, Samples) :-
    Location is Number - 1,
    Node1 is Node0 + 1,
    maplist(keyed_sums(Indices), Own, Pairs),
    keysort(Pairs, Sorted),
    added_up(Sorted, Groups),
    foldl(group_numbers(Node0), Groups, Samples0, Samples1),
    stack_numbers(Inner, Indices, Node0, Node1, Node2, Nodes0, Nodes1, Samples1, Samples2),
    stack_numbers(Stacks, Indices, Parent, Node2, Node, Nodes1, Nodes, Samples2, Samples).

keyed_sums(indices(Threads, Sets, Length), Samples, group(Thread, Set, Slice, Waiting)-(Ticks-Weight)) :-
    samples_thread(Samples, Name),
    get_assoc(Name, Threads, Thread),
    samples_labels(Samples, Labels),
    get_assoc(Labels, Sets, Set),
    samples_moment(Samples, Moment),
    ( Moment == none -> Slice = -1 ; Slice is Moment // Length ),
    ( samples_state(Samples, waiting) -> Waiting = 1 ; Waiting = 0 ),
    samples_phase_sum(Samples, _, Ticks, Weight).

added_up([Key-(Ticks1-Weight1), Key-(Ticks2-Weight2)|Pairs], Groups) =>
    Ticks is Ticks1 + Ticks2,
    Weight is Weight1 + Weight2,
    added_up([Key-(Ticks-Weight)|Pairs], Groups).
added_up([Pair|Pairs], Groups) =>
    Groups = [Pair|Rest],
    added_up(Pairs, Rest).
added_up([], Groups) =>
    Groups = [].

group_numbers(Node, group(Thread, Set, Slice, Waiting)-(Ticks-Weight)) -->
    [Node, Thread, Set, Slice, Waiting, Ticks, Weight].
