:- module(tickprof_page_tree,
          [ page_tree/4                 % +Selected, +Options, +Slice, -Tree
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(assoc), [get_assoc/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_keys_values/3, pairs_values/2]).
:- use_module('../../profile/labels', [labels_value/3, value_name/2]).
:- use_module('../../profile/measure', [profile_measure/2]).
:- use_module('../../analysis/views', [tree_view/3]).
:- use_module('../../report/files', [file_endings/2, file_name_text/3]).
:- use_module('../../report/remarks', [unusable_text/2]).
:- use_module('../../rows/flat', [unit_key/3]).
:- use_module('../../rows/sizes', [with_sizes/4]).
:- use_module('../../rows/source', [clause_texts/2]).
:- use_module('../../rows/stacks',
              [ indices/2, merged_stacks/3, numbered_stacks/3, sampled_values/3, sliced_stacks/3,
                thread_text/2
              ]).
:- use_module(prose, [view_paragraphs/3]).

/** <module> The call tree of by(line), in the form that tree.js describes
*/

%!  page_tree(+Selected:dict, +Options:list, +Slice:positive_integer, -Tree:dict) is det.
%
%   Tree has `texts`, its `stacks` with the `format` to write them in, and the `choice` by which the
%   page picks it. Slice is that of the timeline, if there is one.

page_tree(Selected, Options, Slice,
          tree{choice:Choice, texts:Texts, stacks:Stacks, format:page(ThreadNumbers, SetNumbers)}) :-
    tree_view(Selected, [by(line)|Options], View),
    view_paragraphs(View, [Summary|Heading], Remarks),
    clause_texts(View.tree, Rows),
    numbered_stacks(source, View.tree, Numbered),
    sliced_stacks(Slice, Numbered, Sliced),
    merged_stacks([thread, labels, state, slice], Sliced, Stacks),
    code_texts(View.tree.unusable, Rows, Stacks.locations, Code),
    line_sizes(View.tree, Stacks.locations, Sizes),
    Idle = Selected.get(idle, 0),
    sampled(thread, Stacks, Selected.threads, Threads, ThreadNumbers),
    sampled(labels, Stacks, Selected.labels, Sets, SetNumbers),
    maplist(thread_text, Threads, ThreadNames),
    label_texts(Sets, Labels),
    profile_measure(Selected.profile, Measure),
    maplist(atom_string, [Measure.name, Measure.symbol, View.hides], [Name, Symbol, Hides]),
    Choice = _{measure:Name, hide:Hides},
    Texts = Code.put(_{ summary:Summary, heading:Heading, remarks:Remarks, threads:ThreadNames,
                        labels:Labels, sizes:Sizes, idle:Idle,
                        measure:[Name, Symbol, Measure.scale, Measure.decimals]
                      }).

line_sizes(Tree, Locations, Sizes) :-
    findall((Path-Line)-_{}, ( member(Location, Locations), _{file:Path, line:Line} :< Location ), All),
    sort(1, @<, All, Lines),
    with_sizes(line_key, Tree, Lines, Pairs),
    findall([File, Line, Size],
            ( member((Path-Line)-Row, Pairs), get_dict(size, Row, Size), atom_string(Path, File) ),
            Sizes).

line_key(Frame, Path-Line) :-
    unit_key(line, Frame, line(Path, Line, _)).

% Numbers has, for each entry of Table, its position among the sampled Values, or 0.
sampled(Member, Stacks, Table, Values, Numbers) :-
    sampled_values(Member, Stacks, Values),
    indices(Values, Indices),
    findall(Number,
            ( arg(_, Table, Value), ( get_assoc(Value, Indices, Index) -> Number is Index + 1 ; Number = 0 ) ),
            Numbers).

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
    file_endings(Paths, Endings),
    maplist(file_array(Endings, Unusable), Paths, FileArrays),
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

file_array(Endings, Unusable, Path, [Whole, Name, Fault]) :-
    atom_string(Path, Whole),
    file_name_text(Endings, Path, Name),
    ( memberchk(Path-Why, Unusable) -> unusable_text(Why, Fault) ; Fault = "" ).

function_pair(Files, Location, Function-[Name, Kind, Class, File, Line]) :-
    _{function:Function, routine:Fields, class:Class} :< Location,
    _{name:Name, kind:Kind} :< Fields,
    ( get_dict(file, Fields, Path) -> get_assoc(Path, Files, File) ; File = -1 ),
    Line = Fields.get(line, 0).

clause_pair(Files, Row, (Path-First)-[File, First, Texts]) :-
    _{file:Path, line:First, lines:Lines} :< Row,
    get_assoc(Path, Files, File),
    maplist(get_dict(text), Lines, Texts).

location_array(Clauses, Location, [Function, Clause, Line, Placed]) :-
    Function is Location.function - 1,
    Placed = Location.get(placed, predicate),
    Line = Location.get(line, 0),
    ( get_dict(clause, Location, Start) -> get_assoc(Start, Clauses, Clause) ; Clause = -1 ).
